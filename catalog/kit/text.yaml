# Descriptions and comments.
routines:
  # An item's description as Markdown: all its `text`, and as much from `offset` as is `shown` in one reply.
  _description:
    input: [issue, offset?]
    steps:
      people: {use: _mentioned}
      read: {let: "{{ issue.description_html | markdown(people) }}", catch: true}
    result:
      people: "{{ people }}"
      text: "{{ read.value or '' }}"
      length: "{{ (read.value or '') | length }}"
      shown: "{{ (read.value or '')[offset or 0:] | cut(10000) }}"
      error: "{{ read.error }}"

  # The `_draft` that replaces a description, keeping the blocks whose text is the same. Without `text`, it is empty.
  _new_description:
    input: [issue, text?, format?]
    steps:
      old: {use: _description}
      unreadable:
        when: old.error
        fail: The description of {{ issue.key }} can be changed only in Plane. {{ old.error }}
      unseen:
        when: text and old.shown != old.text
        fail: >-
          The description of {{ issue.key }} is too long to have been read whole, so replacing it could lose text.
          Use plane_edit_description.
      draft:
        use: _draft
        args:
          old: "{{ issue.description_html }}"
          people: "{{ old.people }}"
          change: {text: "{{ text or '' }}", format: "{{ format }}"}
    result: "{{ draft }}"

  # How a description changed, with the start of the lines that were removed and added.
  _description_change:
    input: [old, new, people]
    steps:
      texts: {let: ["{{ old | markdown(people) }}", "{{ new | markdown(people) }}"]}
      own_lines:
        each: "{{ [[old or '', new or ''], [new or '', old or '']] }}"
        let: "{{ item[0] | lines_not_in(item[1], people) | join('\\n') }}"
      words:
        each: "{{ ['removed', 'added'] | zip(own_lines) }}"
        when: item[1]
        let: "{{ item[0] }} {{ item[1] | cut(150) | json }}{{ ' and more' if item[1] | tokens > 150 }}"
    result:
      field: description
      old: "{{ texts[0] }}"
      new: "{{ texts[1] }}"
      text: "description: {{ words | join(', ') or 'changed, with the same lines' }}"

  # An item's comments as Plane stores them, oldest first.
  _comments:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.comments.iterate
        args: {params: {fields: [id, comment_html, actor, created_at], expand: [actor]}}
    result: "{{ rows | reverse | order('created_at') }}"

  # The comments as `rows`, and as `entries` to print. A very long one is split, so that `offset` can reach all of it.
  _discussion:
    input: [issue]
    steps:
      comments: {use: _comments}
      people:
        when: comments
        use: _people_names
        args: {ids: "{{ comments | pluck('comment_html') | mentions }}", project: "{{ project }}"}
      all:
        each: "{{ comments }}"
        as: row
        steps:
          by: {use: _byline}
          # Images are numbered on from those of the description and the comments above.
          above: {let: "{{ previous.images if previous else issue.description_html | images | length }}"}
          read: {let: "{{ row.comment_html | markdown(people, above + 1) }}", catch: true}
          entries:
            each: "{{ ('(Not shown. ' ~ read.error ~ ')' if read.error else read.value) | pieces(4000) }}"
            let: "{{ by.person }}, {{ by.minute }}{{ ', continued' if position > 1 }}:\n{{ item | indent(2, true) }}"
        result: >-
          {{ by | merge(text=read.value if read.error is undefined else none, entries=entries,
                        images=above + row.comment_html | images | length) }}
    result:
      count: "{{ comments | length }}"
      rows: "{{ all | pick('person', 'at', 'text') }}"
      entries: "{{ all | pluck('entries') | flatten }}"

  # Posts `html`, which the `html` filter makes from text.
  comment:
    input: {issue: _row, html: string}
    steps:
      posted:
        call: v1.workspaces.projects.workItems.comments.create
        args: {data: {comment_html: "{{ html }}"}}
        note: commented on {{ issue.key }}
    result: "{{ posted }}"

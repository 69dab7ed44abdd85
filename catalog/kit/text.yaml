# Descriptions and comments.
routines:
  # An item's description as Markdown: its `length`, and as much of it from `offset` as one reply shows.
  _description:
    input: [issue, offset?]
    steps:
      people: {use: _mentioned, args: "{{ input }}"}
      read: {let: "{{ input.issue.description_html | markdown(people) }}", catch: true}
      text: {let: "{{ read.value or '' }}"}
    result:
      people: "{{ people }}"
      length: "{{ text | length }}"
      shown: "{{ text[input.offset or 0:] | cut(10000) }}"
      error: "{{ read.error }}"

  # The HTML that replaces a description, keeping the blocks whose text is the same, and the `people` that the old one mentions.
  # Without `description`, it is empty.
  _new_description:
    input: [issue, description?, format?]
    steps:
      old: {use: _description, args: "{{ input }}"}
      unreadable: {when: old.error, fail: "The description of {{ input.issue.key }} can be changed only in Plane. {{ old.error }}"}
      unseen:
        when: input.description and old.shown | length < old.length
        fail: >-
          The description of {{ input.issue.key }} is too long to have been read whole, so replacing it could lose text.
          Use plane_edit_description.
    result:
      html: "{{ input.description | html(format=input.format, old=input.issue.description_html, people=old.people) or '<p></p>' }}"
      people: "{{ old.people }}"
      notes: "{{ input.description | html_notes(format=input.format, old=input.issue.description_html, people=old.people) }}"

  # An item's comments as Plane stores them, oldest first.
  _comments:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.comments.iterate
        args:
          params: {fields: [id, comment_html, actor, created_at], expand: [actor]}
    result: "{{ rows | reverse | order('created_at') }}"

  # The comments as `entries` of text. A very long one is split, so that `offset` can reach all of it.
  _discussion:
    input: [issue]
    steps:
      comments: {use: _comments, args: "{{ input }}"}
      people:
        when: comments
        use: _people_names
        args: {ids: "{{ comments | pluck('comment_html') | mentions }}", project: "{{ input.issue.project.id }}"}
      before: {let: "{{ input.issue.description_html | images | length }}"}
      texts:
        each: "{{ comments }}"
        use: _comment_text
        args: {row: "{{ item }}", people: "{{ people }}", images: "{{ previous.images or before }}"}
    result: {count: "{{ comments | length }}", entries: "{{ texts | pluck('entries') | flatten }}"}

  # The entries of one comment. `images` counts the images before it, and in the result those up to its end.
  _comment_text:
    input: [row, people, images]
    steps:
      row: {let: "{{ input.row }}"}
      heading: {let: "{% from 'fields.j2' import actor, minute %}{{ actor(row, input.people) }}, {{ minute(row.created_at) }}"}
      text: {let: "{{ row.comment_html | markdown(input.people, input.images + 1) }}", catch: true}
      entries:
        each: "{{ ('(Not shown. ' ~ text.error ~ ')' if text.error else text.value) | pieces(4000) }}"
        let: "{{ heading }}{{ ', continued' if position > 1 }}:\n{{ item | indent(2, true) }}"
    result: {entries: "{{ entries }}", images: "{{ input.images + row.comment_html | images | length }}"}

  # Posts `html`, which the `html` filter makes from text.
  comment:
    input: {issue: _row, html: string}
    steps:
      posted:
        call: v1.workspaces.projects.workItems.comments.create
        args: {data: {comment_html: "{{ input.html }}"}}
        note: "commented on {{ input.issue.key }}"
    result: "{{ posted }}"

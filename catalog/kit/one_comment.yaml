# Finding one comment.
routines:
  # The comment that has this `passage` or id, or for `last` the latest by the key's user. With `own`, it must be
  # theirs. The row also has its `text` as shown, the `people` for that, its `first_image`, and whether it `is_own`.
  _one_comment:
    input: [issue, passage, own?]
    steps:
      me: {use: me}
      rows: {use: _comments}
      people:
        use: _people_names
        args: {ids: "{{ rows | pluck('comment_html') | mentions }}", project: "{{ project.id }}"}
      comments:
        each: "{{ rows }}"
        steps:
          first: {let: "{{ previous.next_image or issue.description_html | images | length + 1 }}"}
          text: {let: "{{ item.comment_html | markdown(people, first) }}", catch: true}
          by: {use: _byline, args: {row: "{{ item }}"}}
        result: >-
          {{ item | merge(text=text.value or '', author=by.person, is_own=item.actor.id | default == me.id,
                          first_image=first, next_image=first + item.comment_html | images | length) }}
      mine: {let: "{{ comments | selectattr('is_own') }}"}
      having:
        let: >-
          {{ mine[-1:] if passage | fold == 'last' else comments | where('id', '==', passage | fold)
             or comments | containing(passage, 'text', 'comment_html') }}
      found: {let: "{{ (own and having | selectattr('is_own')) or having }}"}
      missing:
        when: not found
        fail: >-
          {% if passage | fold == 'last' %}You have no comment on {{ issue.key }}.{% else %}No comment on
          {{ issue.key }} has "{{ passage | cut(40) }}". See them with plane_list_comments.{% endif %}
      foreign:
        when: own and not found[0].is_own
        fail: That comment is by {{ found[0].author }}, and only your own can be edited.
      several:
        when: found | length > 1
        fail: >-
          {{ found | length }} comments have that passage. Send a longer one, or an id:
          {% for one in found[:8] %}{{ one.id }} ({{ one.author }}, {{ one.created_at | date }}:
          "{{ one.text | cut(20) }}"){{ '.' if loop.last else ', ' }}{% endfor %}
    result: "{{ found[0] | merge(people=people) }}"

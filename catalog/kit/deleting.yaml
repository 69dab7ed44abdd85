# What plane_delete would delete: the `resource` and the `ids` of its path, `what` it is in words, and any `warning`.
lookups:
  _link:
    input: [issue]
    call: v1.workspaces.projects.workItems.links.iterate
    match: [row.url, row.title]

  _attachment:
    input: [issue]
    call: v1.workspaces.projects.workItems.attachments.list
    # Files may share a name.
    match: [row.attributes.name, "row.attributes.name ~ ' (' ~ row.created_at ~ ')'"]

routines:
  # An item, or with `kind` its comment, link or attachment of that `name`.
  _doomed_of_item:
    input: {key: key, kind?: string, name?: string}
    steps:
      whole:
        when: not kind
        steps:
          all: {use: _parents}
          below: {use: _below, args: {rows: "{{ all }}", id: "{{ issue.id }}"}}
          keys: {each: "{{ below[:50] }}", let: "{{ project.identifier }}-{{ item.sequence_id }}"}
          # Their parent is archived or in another project, and Plane does not show what is above such a parent.
          cut_off:
            let: >-
              {{ all | selectattr('parent') | where('id', '!=', issue.id)
                 | where('parent', 'not in', all | pluck('id')) }}
          unsure: {each: "{{ cut_off[:20] }}", let: "{{ project.identifier }}-{{ item.sequence_id }}"}
        result:
          what: >-
            {{ issue.key }} "{{ issue.name | cut(60) }}"
            {{- ' and ' ~ below | length | plural('sub-item') ~ ' (' ~ keys | join(', ') if below }}
            {{- (', and more)' if below | length > 50 else ')') if below }}
          warning: >-
            Sub-items that are archived or in another project are not listed, and would go too.
            {%- if unsure %} So would all below them, and these are below such an item, which may be one of
            {{ issue.key }}'s: {{ unsure | join(', ') }}{{ ', and more' if cut_off[20:] }}.{% endif %}
      comment:
        when: kind == 'comment'
        steps:
          found: {use: _one_comment, args: {passage: "{{ name }}"}}
          # Plane's web app lets only an admin delete another's comment. Its API checks nothing.
          joined:
            when: not found.is_own
            call: v1.workspaces.projects.retrieve
            args: {params: {fields: [id, member_role]}}
          foreign:
            when: joined and joined.member_role != 20
            fail: That comment is by {{ found.author }}, so only they or an admin of the project may delete it.
        result:
          id: "{{ found.id }}"
          what: the comment by {{ found.author }} on {{ issue.key }}, "{{ found.text | cut(60) }}"
      link: {when: kind == 'link', resolve: _link, name: "{{ name }}"}
      attachment: {when: kind == 'attachment', resolve: _attachment, name: "{{ name }}"}
    result:
      resource: workItems{{ '.' ~ kind ~ 's' if kind }}
      ids:
        project: "{{ project.id }}"
        workItem: "{{ issue.id }}"
        comment: "{{ comment.id }}"
        link: "{{ link.id }}"
        attachment: "{{ attachment.id }}"
      what: >-
        {{ whole.what or comment.what
           or ('the link ' ~ link.url if link else 'the attachment ' ~ attachment.attributes.name)
           ~ ' of ' ~ issue.key }}
      warning: >-
        {{ whole.warning or ('The description shows it as an image.'
                             if attachment and attachment.id in issue.description_html) }}

  # Every item of the project that `issue` is in, with its `parent`.
  _parents:
    input: [issue]
    steps:
      all:
        call: v1.workspaces.projects.workItems.iterate
        args: {params: {fields: [id, sequence_id, parent], order_by: sequence_id}}
    result: "{{ all }}"

  # Those of `rows` that are below the one with this `id`, by their `parent`, nearest first.
  _below:
    input: [rows, id]
    steps:
      # Leaving the row itself out ends a ring of parents.
      others: {let: "{{ rows | selectattr('parent') | where('id', '!=', id) }}"}
      levels:
        each: "{{ others }}"
        let: "{{ others | where('parent', 'in', previous | pluck('id') if previous else [id]) }}"
        until: not result
    result: "{{ levels | flatten }}"

  # A project's label, state, cycle or module.
  _doomed_of_project:
    input: {project: project, kind: string, name: string}
    steps:
      label: {when: kind == 'label', resolve: label, name: "{{ name }}"}
      state: {when: kind == 'state', resolve: state, name: "{{ name }}"}
      cycle: {when: kind == 'cycle', resolve: cycle, name: "{{ name }}"}
      module: {when: kind == 'module', resolve: module, name: "{{ name }}"}
      row: {let: "{{ label or state or cycle or module }}"}
      nothing: {when: not row, fail: "Send the name of a {{ kind }}."}
      is_default: {when: state.default, fail: "{{ state.name }} is the default state, which Plane does not delete."}
      # Plane deletes the labels of a group with it.
      labels:
        when: label
        call: v1.workspaces.projects.labels.iterate
        args: {params: {fields: [id, name, parent]}}
      grouped: {when: label, use: _below, args: {rows: "{{ labels }}", id: "{{ label.id }}"}}
      found:
        each: "{{ [row] + (grouped or []) }}"
        use: search
        args:
          project: "{{ project }}"
          labels: "{{ [item.id] if label }}"
          state: "{{ state.id }}"
          cycle: "{{ cycle.id }}"
          module: "{{ module.id }}"
      unread: {let: "{{ found | pluck('gaps') | flatten }}"}
      uncounted: {when: unread, fail: "{{ unread[0].error }}"}
      using: {let: "{{ found | pluck('rows') | flatten | pluck('id') | unique }}"}
      count: {let: "{{ using | length | plural('item') }}"}
      in_use:
        when: state and using
        fail: "{{ state.name }} is the state of {{ count }}, and Plane deletes only an empty one. Move them first."
    result:
      resource: "{{ kind }}s"
      ids: "{{ {'project': project.id, kind: row.id} }}"
      what: >-
        the {{ kind }} "{{ row.name }}" of {{ project.identifier }}
        {{- ' and the labels in its group (' ~ grouped | pluck('name') | listed ~ ')' if grouped }}
      warning: >-
        {{ count ~ (' would lose them.' if grouped else ' would lose it.' if label else ' would stay, outside it.')
           if using }}

# Creating items. A plan resolves every name and writes nothing.
routines:
  # One item. Gives its `key`, `url`, `row`, `names` and `moves` for fields.j2, and `stored` from `_by_name`.
  create_issue:
    input: plane_create_issue
    steps:
      plan: {use: _plan_create, args: {given: "{{ input }}"}}
      created: {use: _apply_create, args: "{{ plan }}"}
      moves: {use: _make_moves, args: {moves: "{{ created.moves }}"}}
      incomplete:
        when: created.unstored or moves | pluck('error')
        fail: "{{ ([created.unstored] + moves | pluck('error')) | join(' ') }}"
    result: "{{ created | merge(notes=plan.notes, project=plan.project) }}"

  # What `_apply_create` needs, for the fields that are `given`.
  _plan_create:
    input: [project, given]
    steps:
      dates: {use: _check_dates, args: "{{ given }}"}
      fields: {use: _fields, args: "{{ given | merge(project=project) }}"}
      me: {when: given.assignees is undefined, use: _my_id}
      draft:
        when: given.description
        use: _draft
        args: {change: {text: "{{ given.description }}", format: "{{ given.format }}"}}
      files: {each: "{{ given.attach | default([]) }}", file: "{{ item }}"}
      # An image can be uploaded only once the item exists.
      data:
        let: >-
          {{ fields.data | merge(assignees=[me] if me,
                                 description_html=draft.html | with_assets([]) if draft.images else draft.html) }}
      names:
        use: _names
        args:
          row: "{{ data }}"
          wanted: [state, assignees, "{{ 'labels' if data.labels }}", "{{ 'type_id' if data.type_id }}"]
          parents: ["{{ fields.parent }}"]
          point: "{{ fields.point }}"
    result:
      project: "{{ project }}"
      data: "{{ data }}"
      names: "{{ names }}"
      groups: "{{ [fields.cycle, fields.module] | select }}"
      draft: "{{ draft }}"
      files: "{{ files }}"
      notes: "{{ draft.notes or [] }}"

  # Creates a planned item, and leaves its `moves` to `_make_moves`. `unstored` says what Plane did not keep.
  _apply_create:
    input: [project, data, names, draft?, files?, groups]
    steps:
      sent: {call: v1.workspaces.projects.workItems.create, args: {data: "{{ data }}"}, catch: [unstored, invalid]}
      rejection: {when: sent.kind == 'invalid', use: _rejection}
      rejected: {when: rejection, fail: "{{ rejection.text }}"}
      # A dry run has no number.
      created:
        let: >-
          {{ (sent.value or sent.partial)
             | merge(key=project.identifier ~ '-' ~ (sent.value or sent.partial).sequence_id | default('?')) }}
        note: created {{ result.key }}, which must not be created again
      # Plane adds the project's default assignee to an item that has none.
      corrected:
        when: created.assignees | reject('in', data.assignees)
        call: v1.workspaces.projects.workItems.update
        args: {workItem: "{{ created }}", data: {assignees: "{{ data.assignees | select('in', created.assignees) }}"}}
        before: "{{ created }}"
        note: ""
        catch: true
      uploaded:
        when: draft.images or files
        use: _upload_to_new_item
        args: {issue: "{{ created | merge(project=project) }}", draft: "{{ draft }}", files: "{{ files }}"}
        catch: true
      row: {let: "{{ uploaded.value or corrected.value or sent.value or sent.partial }}"}
      stored: {use: _by_name}
      unstored: {when: sent.error, use: _unstored}
      lines:
        each: [state, priority, estimate, assignees, labels, start_date, target_date, type, parent]
        when: stored.data[item] or item == 'assignees'
        let: "{{ item }}: {{ stored.text[item] }}"
      moves:
        each: "{{ groups }}"
        let: "{{ item | merge(was=none, id=row.id, key=created.key, line=item.type ~ ': ' ~ item.name) }}"
    result:
      key: "{{ created.key }}"
      url: "{{ web_url }}/{{ workspace }}/browse/{{ created.key }}/"
      row: "{{ row }}"
      names: "{{ dict(state=names, assignees=names, labels=names, parent=names) }}"
      stored: "{{ stored }}"
      lines: "{{ lines + ['attached: ' ~ files | pluck('name') | listed if files and not uploaded.error] }}"
      moves: "{{ moves }}"
      unstored: "{{ [unstored, uploaded.error] | select | join(' ') if unstored or uploaded.error }}"

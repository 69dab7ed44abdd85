# Creating items.
routines:
  # What `_apply_create` needs.
  _plan_create:
    input: [project, title, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?,
            parent?, cycle?, module?]
    steps:
      dates: {use: _dates_in_order, args: "{{ input }}"}
      project: {use: project, args: {name: "{{ input.project }}"}}
      fields: {use: _fields, args: {project: "{{ project }}", given: "{{ input }}"}}
      me: {when: input.assignees is undefined, use: _my_id}
      data: {let: "{{ fields.data | merge(assignees=[me] if me, description_html=input.description | html(format=input.format)) }}"}
      names:
        use: _field_names
        args:
          project: "{{ project.id }}"
          row: "{{ data }}"
          wanted: [state, assignees, "{{ 'labels' if data.labels }}"]
          parents: ["{{ fields.parent }}"]
    result: {project: "{{ project }}", data: "{{ data }}", names: "{{ names }}", moves: "{{ [fields.cycle, fields.module] | select }}"}

  # Creates a planned item, and leaves its `moves` to `_join_all`. `unstored` says what Plane did not keep.
  _apply_create:
    input: [project, data, names, moves]
    steps:
      sent:
        call: v1.workspaces.projects.workItems.create
        args: {project: "{{ input.project.id }}", data: "{{ input.data }}"}
        catch: [unstored, invalid]
      # Plane's error has ids, as when a label was deleted after it was cached.
      rejected:
        when: sent.kind == 'invalid'
        fail: "{% from 'fields.j2' import without_ids %}{{ without_ids(sent.error, input.names) }}"
      created: {let: "{{ sent.value or sent.partial }}"}
      key:
        # A dry run has no number.
        let: "{{ input.project.identifier }}-{{ created.sequence_id | default('?') }}"
        note: "created {{ result }}, which must not be created again"
      accepted: {let: "{{ input.data.assignees | select('in', created.assignees) }}"}
      # Plane adds the project's default assignee to an item that has none.
      corrected:
        when: created.assignees | length > accepted | length
        call: v1.workspaces.projects.workItems.update
        args: {project: "{{ input.project.id }}", workItem: "{{ created.id }}", data: {assignees: "{{ accepted }}"}}
        before: "{{ created }}"
        note: ""
        catch: true
      row: {let: "{{ corrected.value or created }}"}
      unstored: {when: sent.error, let: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, row, input.names, sent.error) }}"}
      moves: {each: "{{ input.moves }}", let: "{{ item | merge(id=row.id, key=key) }}"}
    result:
      key: "{{ key }}"
      url: "{{ web_url }}/{{ workspace }}/browse/{{ key }}/"
      row: "{{ row }}"
      names: "{{ input.names }}"
      moves: "{{ moves }}"
      unstored: "{{ unstored if unstored }}"

  # One whole create. Gives {key, url, row}.
  create_issue:
    input: plane_create_issue
    steps:
      plan: {use: _plan_create, args: "{{ input }}"}
      created: {use: _apply_create, args: "{{ plan }}"}
      moves: {use: _join_all, args: {moves: "{{ created.moves }}"}}
      problems: {let: "{{ [created.unstored] + moves | pluck('error') }}"}
      incomplete: {when: problems, fail: "{{ problems | join(' ') }}"}
    result: "{{ created }}"

  # How one create ended, given all `moves`. An item that exists has no `kind`, so it is never among those to send again.
  _create_outcome:
    input: [done, number, moves]
    steps:
      new: {let: "{{ input.done.value }}"}
      moves: {when: new, let: "{{ input.moves | where('id', '==', new.row.id) }}"}
      errors: {let: "{{ [input.done.error, new.unstored] + moves | pluck('error') }}"}
    result:
      key: "{{ new.key or 'item ' ~ input.number }}"
      title: "{{ input.done.item.data.name | cut(100) }}"
      new: "{{ new }}"
      moves: "{{ moves | rejectattr('error') }}"
      error: "{{ errors | join(' ') if errors }}"
      kind: "{{ input.done.kind }}"

# The fields that a create and an update share.
routines:
  # The fields that a create and an update share: `data` to send, the `parent` item, and the `cycle` and `module` to join.
  _fields:
    input: [project, given]
    steps:
      given: {let: "{{ input.given }}"}
      here: {let: {project: "{{ input.project.id }}"}}
      state: {resolve: state, name: "{{ given.state }}", args: "{{ here }}"}
      assignees: {resolve: member, name: "{{ given.assignees }}", args: "{{ here }}"}
      labels: {resolve: label, name: "{{ given.labels }}", args: "{{ here }}"}
      cycle: {resolve: cycle, name: "{{ given.cycle }}", args: "{{ here }}"}
      module: {resolve: module, name: "{{ given.module }}", args: "{{ here }}"}
      parent: {when: given.parent, use: issue, args: {key: "{{ given.parent }}"}}
      cycles: {when: cycle, rows: cycle, args: "{{ here }}"}
      modules: {when: module, rows: module, args: "{{ here }}"}
      foreign:
        when: parent and parent.project.id != input.project.id
        fail: "The parent must be in {{ input.project.identifier }} too, and {{ parent.key }} is not."
      ended:
        when: cycle and cycle.end_date and cycle.end_date | time < now
        fail: "The cycle {{ cycles.names[cycle.id] }} has ended, and Plane adds nothing to it. Choose another."
    result:
      data:
        name: "{{ given.title | trim }}"
        state: "{{ state.id }}"
        priority: "{{ given.priority }}"
        assignees: "{{ assignees | pluck('id') }}"
        labels: "{{ labels | pluck('id') }}"
        start_date: "{{ given.start_date }}"
        target_date: "{{ given.target_date }}"
        parent: "{{ parent.id }}"
      parent: "{{ parent }}"
      cycle: "{{ cycle and here | merge(type='cycle', group=cycle.id, name=cycles.names[cycle.id]) }}"
      module: "{{ module and here | merge(type='module', group=module.id, name=modules.names[module.id]) }}"

  # Names by id for the `wanted` fields of `row`, as templates/fields.j2 takes them. `parents` are items with their keys.
  _field_names:
    input: [project, row, wanted, parents]
    steps:
      here: {let: {project: "{{ input.project }}"}}
      states: {when: "'state' in input.wanted", rows: state, ids: "{{ input.row.state }}", args: "{{ here }}"}
      people: {when: "'assignees' in input.wanted", rows: member, ids: "{{ input.row.assignees }}", args: "{{ here }}"}
      labels: {when: "'labels' in input.wanted", rows: label, ids: "{{ input.row.labels }}", args: "{{ here }}"}
    result:
      state: "{{ states.names }}"
      assignees: "{{ people.names }}"
      labels: "{{ labels.names }}"
      parent: "{{ input.parents | index('id', 'key') }}"

  # Refuses a start after the target. Plane does so only when one request has both.
  _dates_in_order:
    input: [start_date?, target_date?]
    steps:
      backwards:
        when: input.start_date and input.target_date and input.start_date > input.target_date
        fail: "The start date {{ input.start_date }} would be after the target date {{ input.target_date }}. Change one of them."

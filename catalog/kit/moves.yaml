# Putting items into cycles and modules.
routines:
  # Puts items into one group with one request, and gives the ids of those that are in it then.
  # A move is the {type, project, group, name} of the group, with the {id, key} of the item.
  _join:
    input: [moves]
    steps:
      to: {let: "{{ input.moves[0] }}"}
      links:
        call: "v1.workspaces.projects.{{ to.type }}s.workItems.add"
        allow: write
        args: "{{ {'project': to.project, to.type: to.group, 'workItemIds': input.moves | pluck('id')} }}"
      # Plane answers with the group's link rows, and a dry run with what was sent.
      inside: {let: "{{ links | pluck('issue') if links is sequence else links.issues | default([]) }}"}
      made:
        let: "{{ input.moves | where('id', 'in', inside) }}"
        note: "{{ result | join(', ', attribute='key') ~ ' put in the ' ~ to.type ~ ' ' ~ to.name if result }}"
    result: "{{ made | pluck('id') }}"

  # Makes moves with one request per group, and gives them back. One that was not made has an `error` and its `kind`.
  _join_all:
    input: [moves]
    steps:
      joined: {each: "{{ input.moves | group('group') }}", use: _join, args: {moves: "{{ item.rows }}"}, catch: true}
      answers: {let: "{{ joined | index('item.key') }}"}
      moves:
        each: "{{ input.moves }}"
        let: >-
          {{ item | merge(kind=answers[item.group].kind, error=
               'The move to the ' ~ item.type ~ ' ' ~ item.name ~ ' failed. ' ~ answers[item.group].error | default('Plane ignored it.')
               if item.id not in answers[item.group].value) }}
    result: "{{ moves }}"

  # The `moves` that an item must make, and what it must leave. Null is no cycle, or no module.
  _plan_moves:
    input: [issue, cycle?, module?]
    steps:
      here: {let: {type: module, project: "{{ input.issue.project.id }}"}}
      mover: {let: {id: "{{ input.issue.id }}", key: "{{ input.issue.key }}"}}
      # Joining a cycle leaves the old one by itself, so naming that is worth only a few requests.
      was: {when: input.cycle is defined, use: _cycle_of, args: {issue: "{{ input.issue }}", most: "{{ 6 if input.cycle }}"}}
      target: {when: input.module, use: _group_items, args: "{{ here | merge(group={'id': input.module.group}) }}"}
      modules: {when: input.module is none, use: _all_group_items, args: "{{ here }}"}
      to_cycle:
        when: input.cycle and was.id != input.cycle.group
        let: "{{ input.cycle | merge(mover, says='cycle: ' ~ was.name ~ ' → ' ~ input.cycle.name) }}"
      to_module:
        when: input.module and mover.id not in target.ids
        let: "{{ input.module | merge(mover, says='module: added to ' ~ input.module.name) }}"
    result:
      moves: ["{{ to_cycle }}", "{{ to_module }}"]
      leave_cycle: "{{ was if input.cycle is none and was.id }}"
      leave_modules: "{{ modules | where('ids', 'has', mover.id) }}"

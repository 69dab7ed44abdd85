# Putting items into cycles and modules, which are both called groups here.
# A move is the {type, project, group, name} of the group, with the {id, key} of the item and the group it `was` in.
routines:
  # Makes moves, with one request for each group, and gives them back. One that failed has an `error` and its `kind`.
  _make_moves:
    input: [moves]
    steps:
      joined:
        each: "{{ moves | unique(attribute='group') }}"
        catch: true
        steps:
          movers: {let: "{{ moves | where('group', '==', item.group) }}"}
          sent:
            call: v1.workspaces.projects.{{ item.type }}s.workItems.add
            allow: write
            args: "{{ {'project': item.project, item.type: item.group, 'workItemIds': movers | pluck('id')} }}"
            before: "{{ movers | index('id', 'was') }}"
            catch: [unstored]
          links: {let: "{{ sent.partial if sent.error else sent.value }}"}
        # Plane answers with the group's link rows, and a dry run with what was sent.
        result: >-
          {{ movers | where('id', 'in', links | pluck('issue') if links is sequence else links.issues | default([])) }}
        note: "{{ result | join(', ', attribute='key') ~ ' put in the ' ~ item.type ~ ' ' ~ item.name if result }}"
      answers: {let: "{{ joined | index('item.group') }}"}
      outcomes:
        each: "{{ moves }}"
        let: >-
          {{ item | merge(kind=answers[item.group].kind, error=
               'The move to the ' ~ item.type ~ ' ' ~ item.name ~ ' failed. '
               ~ answers[item.group].error | default('Plane ignored it.')
               if item.id not in answers[item.group].value | pluck('id')) }}
    result: "{{ outcomes }}"

  # The `moves` that an item must make to be in `cycle` and `module`, and what it must leave if one of them is null.
  _plan_moves:
    input: [issue, cycle?, module?]
    steps:
      # Joining a cycle leaves the old one by itself, so naming that is worth only a few requests.
      was: {when: cycle is defined, use: _cycle_of, args: {most: "{{ 6 if cycle }}"}}
      target:
        when: module
        use: _group_items
        args: {type: module, project: "{{ project.id }}", group: {id: "{{ module.group }}"}}
      modules: {when: module is none, use: _all_group_items, args: {type: module, project: "{{ project.id }}"}}
    result:
      moves:
        - >-
          {{ cycle | merge(id=issue.id, key=issue.key, was=was.id, change={
               'field': 'cycle', 'old': was.name if was.id else none, 'new': cycle.name,
               'text': 'cycle: ' ~ was.name ~ ' → ' ~ cycle.name}) if cycle and was.id != cycle.group }}
        - >-
          {{ module | merge(id=issue.id, key=issue.key, was=none, change={
               'field': 'module', 'old': none, 'new': module.name,
               'text': 'module: added to ' ~ module.name}) if module and issue.id not in target.ids }}
      leave_cycle: "{{ was if cycle is none and was.id }}"
      leave_modules: "{{ modules | where('ids', 'has', issue.id) }}"

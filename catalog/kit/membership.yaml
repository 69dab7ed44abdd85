# Which items are in which cycles and modules. Both are called groups here, and `type` is `cycle` or `module`.
routines:
  # A group with its items, as `rows` and `ids`. An item never says where it is, so each group has to be asked.
  _group_items:
    input: [type, project, group, params?]
    steps:
      rows:
        call: "v1.workspaces.projects.{{ input.type }}s.workItems.iterate"
        allow: read
        args: "{{ {'project': input.project, input.type: input.group.id, 'params': params or {'fields': ['id']} } }}"
    result: "{{ input.group | merge(rows=rows, ids=rows | pluck('id')) }}"

  # The groups that have items now, newest first. Archived ones keep theirs.
  _filled_groups:
    input: [type, project]
    steps:
      lists:
        each: ["{{ input.type }}s", "{{ input.type }}s.archived"]
        call: "v1.workspaces.projects.{{ item }}.iterate"
        allow: read
        args: {project: "{{ input.project }}", params: {fields: [id, name, total_issues, created_at]}}
    result: "{{ lists | flatten | selectattr('total_issues') | order('-created_at') }}"

  # Those groups, each with its items.
  _all_group_items:
    input: [type, project]
    steps:
      groups: {use: _filled_groups, args: "{{ input }}"}
      filled: {each: "{{ groups }}", use: _group_items, args: "{{ input | merge(group=item) }}"}
    result: "{{ filled }}"

  # The `id` and `name` of an item's cycle, asking at most `most` cycles.
  _cycle_of:
    input: [issue, most?]
    steps:
      here: {let: {type: cycle, project: "{{ input.issue.project.id }}"}}
      cycles: {use: _filled_groups, args: "{{ here }}"}
      asked:
        each: "{{ cycles[:input.most or none] }}"
        use: _group_items
        args: "{{ here | merge(group=item) }}"
        until: input.issue.id in result.ids
      found: {let: "{{ asked | where('ids', 'has', input.issue.id) | first }}"}
      named: {when: found, rows: cycle, ids: "{{ found.id }}", args: "{{ here }}"}
      otherwise: {let: "{{ '(none, or an older one)' if asked | length < cycles | length else '(none)' }}"}
    result:
      id: "{{ found.id or (none if asked | length == cycles | length) }}"
      name: "{{ named.names[found.id] | default(found.name) or otherwise }}"

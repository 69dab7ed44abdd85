# A routine or lookup with typed inputs repairs its `args`, or points at the step that gave them.
kit: |
  tools:
    count:
      description: Counts.
      input: {groups?: names, priority?: names, person?: string, project?: string}
      steps:
        found:
          use: search
          args: "{{ input | merge(state_groups=input.groups) }}"
      output: "{{ found.rows | length }}"
    members:
      description: Gives a lookup a name where it takes an id.
      steps:
        people: {rows: member, args: {project: "{{ 'ACME' }}"}}
      output: "{{ people | length }}"
calls:
  - {tool: count, args: {priority: [high]}}
  - {tool: count, args: {priority: [High]}}
  - {tool: count, args: {groups: [startd]}}
  - {tool: count, args: {person: maya}}
  - {tool: count, args: {project: ACME}}
  - {tool: members}
  - {tool: plane_update_issues, args: {keys: [ACME-130, " "], priority: low}}

kit: |
  lookups:
    our_state:
      input: [project]
      call: v1.workspaces.projects.states.iterate
      args: {project: "{{ input.project }}"}
      match: [row.name]
      aliases: {first: {where: row.default}}
      show: "{{ row.name }} ({{ row.group }})"
      cache: 5m
  tools:
    t:
      description: T.
      steps:
        p: {resolve: project, name: ACME}
        s: {resolve: our_state, name: first, args: {project: "{{ p.id }}"}}
      output: "{{ s.name }}"
calls:
  - {tool: t}

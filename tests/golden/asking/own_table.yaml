# A kit's own table and query. What a query lacks ends the reply, though the kit does not ask.
replies:
  - {path: "*/projects/${ENG}/work-items/", status: 500}
kit: |
  tables:
    colours:
      each: SELECT id AS project, identifier AS owner FROM _projects WHERE identifier = 'ACME'
      call: v1.workspaces.projects.labels.iterate
      columns: {label: {type: name, from: name}, color: text}
      cache: 5m
  tools:
    coloured:
      description: Counts a label's items.
      input: {label: string}
      steps:
        rows:
          query: SELECT color, count(*) AS n FROM labels JOIN colours USING (label) WHERE label = :label
          args: "{{ input }}"
      output: "{{ rows | json }}"
calls:
  - {tool: coloured, args: {label: BUG}}
  - {tool: coloured, args: {label: "' OR 1 --"}}

# A query's `projects` never chooses nothing without a word.
kit: |
  tools:
    ids:
      description: By id, if there is one.
      input: {project?: project}
      steps:
        rows: {query: &sql "SELECT DISTINCT project FROM items ORDER BY 1", args: {projects: ["{{ project.id }}"]}}
      output: &output "{{ rows | pluck('project') | listed }}"
    rows:
      description: By a list of rows, one row and one id.
      input: {project: project}
      steps:
        each: {each: "{{ [[project], project, project.id] }}", query: *sql, args: {projects: "{{ item }}"}}
      output: "{{ each | flatten | pluck('project') | listed }}"
    names:
      description: By what the agent sent.
      input: {project: project}
      steps:
        rows: {query: *sql, args: {projects: ["{{ input.project }}"]}}
      output: *output
calls:
  - {tool: ids, args: {project: ENG}}
  - {tool: ids}
  - {tool: rows, args: {project: ENG}}
  - {tool: names, args: {project: ENG}}

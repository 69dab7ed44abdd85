broken: true
tool: wrong
kit: |
  tables:
    orphans: {call: v1.workspaces.projects.labels.iterate, columns: {id: text}}
  tools:
    wrong:
      description: Has mistakes.
      input: {name: string}
      steps:
        typo: {query: SELECT titel FROM items}
        pasted: {query: "SELECT key FROM items WHERE title = '{{ input.name }}'"}
      output: "{{ typo }} {{ pasted }}"

# A field of a list.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        rows: {rows: project}
      output: "{{ rows.name }}"

# A field of null.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        rows: {rows: project}
      output: "{{ rows[0].archived_at.year }}"

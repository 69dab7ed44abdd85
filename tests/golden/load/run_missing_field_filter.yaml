# A misspelt field in the argument of a filter.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        rows: {rows: project}
      output: "{{ rows | order('name') | pluck('nmae') | join(', ') }}"

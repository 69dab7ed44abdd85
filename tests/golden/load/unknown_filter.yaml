# Filters, tests and their arguments.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        rows: {rows: project}
      output: |
        {{ rows | lenght }} {{ rows | map("uper") }}
        {{ rows is defnied }} {{ rows | selectattr("name", "equal", 1) }}
        {{ rows | where("name", "=", 1) }}
        {{ today | shift(dyas=1) }} {{ today | date("Mars/Olympus") }}
        {{ today | matches("(") }} {{ today | html(format="md") }}
        {{ today.upper() }}

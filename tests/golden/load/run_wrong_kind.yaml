# A filter given the wrong kind of value.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: "It is {{ today | pluck('id') }}"

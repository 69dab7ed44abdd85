# A filter without its arguments.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: "It is {{ [1] | where('id') }}"

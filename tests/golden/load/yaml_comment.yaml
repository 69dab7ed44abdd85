# A number sign that would cut unquoted text short.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: It is item #{{ 1 }}

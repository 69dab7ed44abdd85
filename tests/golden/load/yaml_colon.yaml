# A colon and a space in unquoted text.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: Time: {{ now }}

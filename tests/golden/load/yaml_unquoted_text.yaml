# Unquoted braces with text after them.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: {{ now }} is the time

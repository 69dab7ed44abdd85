# Unquoted braces after a quoted value on the same line.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: {x: "1", y: {{ now }}}}
      output: Done.

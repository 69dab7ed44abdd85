# Braces inside unquoted text end it in a flow map.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {fail: It is {{ now }}}
      output: Done.

# A tab in the indentation is named as the cause.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
      	a: {let: 1}
      output: Done.

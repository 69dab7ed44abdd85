# An alias without its anchor.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: *missing
      output: Done.

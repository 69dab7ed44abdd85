# A key twice in one map.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: 1}
        a: {let: 2}
      output: Done.

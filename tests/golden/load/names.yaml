# Names that could not be used.
tool: t
kit: |
  tools:
    my tool:
      description: A tool.
      steps:
        open-items: {let: 1}
        input: {let: 1}
        self: {let: 1}
        not: {let: 1}
        item: {let: 1}
      output: Done.

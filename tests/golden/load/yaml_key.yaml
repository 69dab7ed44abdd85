# A key that is not text.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a:
          let:
            [1, 2]: pair
      output: Done.

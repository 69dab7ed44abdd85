# A key that lines up with nothing.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a:
          let: 1
         when: true
      output: Done.

# A null key.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a:
          let: {~: nothing}
      output: Done.

# A quote that is never closed.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: "{{ now }}}
      output: Done.

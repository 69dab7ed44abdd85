# A misspelt field that is the whole value.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        me: {use: me}
        a: {let: {x: "{{ me.emial }}"}}
      output: Done.

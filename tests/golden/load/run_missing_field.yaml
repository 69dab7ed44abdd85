# Run-time mistakes have positions too.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        me: {use: me}
      output: |
        Hello,
        {{ me.display_nmae }}

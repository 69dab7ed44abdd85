# A built-in template names steps that this tool lacks: the tool is at fault.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      template: cycles.j2

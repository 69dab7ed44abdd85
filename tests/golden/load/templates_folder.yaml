# A templates folder that does not exist.
tool: t
kit: |
  templates: nowhere

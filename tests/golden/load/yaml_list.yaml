# A file that is not a map.
tool: t
kit: |
  - tools

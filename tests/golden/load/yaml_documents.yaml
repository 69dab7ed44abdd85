# A second document.
tool: t
kit: |
  tools: {}
  ---
  tools: {}

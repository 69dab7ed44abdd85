# Removing or changing a part that built-in tools need is reported at the change.
tool: t
kit: |
  inputs:
    key: null
  lookups:
    module: null
  routines:
    project: {input: [identifier], result: 1}
  tools:
    plane_list_labels:
      input: {project: null}

# Hiding or rewording a tool that does not exist.
tool: t
kit: |
  tools:
    plane_list_lables: null
    plane_get_isue:
      description: Reworded.

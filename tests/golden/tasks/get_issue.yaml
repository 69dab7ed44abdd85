requests: all
calls:
  # One request, and a second for a mention.
  - {tool: plane_get_issue, args: {key: ENG-2}}
  - {tool: plane_get_issue, args: {key: ACME-130}}

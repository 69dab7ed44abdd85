projects: [ACMEE]
calls:
  - {tool: plane_list_my_issues}
  - {tool: plane_get_issue, args: {key: ACME-130}}

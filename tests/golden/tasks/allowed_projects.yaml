projects: [ENG]
calls:
  - {tool: plane_list_my_issues}
  - {tool: plane_get_issue, args: {key: ENG-7, include: [relations]}}
  - {tool: plane_get_issue, args: {key: ACME-130}}
  - {tool: plane_get_issue, args: {key: Add a dark theme}}
  - {tool: plane_search_issues, args: {assignee: jose}}

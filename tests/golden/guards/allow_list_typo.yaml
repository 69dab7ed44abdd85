projects: [ACME, ENGG]
calls:
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_list_comments, args: {key: ACME-131}}

workspace: ""
calls:
  - {tool: plane_whoami}
  - {tool: plane_list_projects}
  - {tool: plane_get_issue, args: {key: ACME-116}}
  - {tool: plane_list_my_issues}
  - {tool: plane_update_issues, args: {keys: [ACME-116, ACME-119], priority: low}}
  - {tool: plane_get_issue, args: {key: ACME-116, slug: acme}}
  - {tool: plane_get_issue, args: {key: ACME-116, slug: wrong}}
  - {tool: plane_get_issue, args: {key: Add a dark theme, slug: wrong}}

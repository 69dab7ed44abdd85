requests: all
calls:
  - {tool: plane_search_issues, args: {project: ACME, query: renamed}}
  - {tool: plane_update_issue, args: {key: ACME-130, title: Renamed}, outside: true}
  - request: POST /api/v1/workspaces/acme/projects/${ACME}/work-items/
    body: {name: Renamed too}
  - {tool: plane_search_issues, args: {project: ACME, query: renamed}}

kit: old.kit.yaml
calls:
  - {tool: plane_list_my_issues, args: {limit: 2}}
  - {tool: plane_search_issues, args: {project: ACME, limit: 2}}
  - {tool: plane_search_issues, args: {project: ACME, limit: 2, offset: 3, sort: due}}
  - {tool: plane_search_issues, args: {project: ACME, offset: 99}}
  - {tool: plane_search_issues, args: {project: ACME, completed_since: 2027-01-01}}
  - {tool: plane_search_issues, args: {project: ACME, count_by: assignee, limit: 2}}
  - {tool: plane_search_issues, args: {project: ACME, limit: 1, offset: 1}, json: true}
  - {tool: plane_list_my_issues, args: {limit: 1}, json: true}
  - {tool: plane_list_comments, args: {key: ACME-130}}
  - {tool: plane_get_issue, args: {key: ACME-130, include: [links]}}
  - {tool: plane_list_cycles, args: {project: ENG}}
  - {tool: plane_list_modules, args: {project: ACME}}
  - {tool: plane_list_intake, args: {project: ACME}}
  - {tool: plane_describe, args: {resource: v1.users, method: me}}
  - {tool: plane_read, args: {resource: v1.users, method: me}}
  - {tool: plane_query, args: {sql: SELECT count(*) AS n FROM items, project: ACME}}

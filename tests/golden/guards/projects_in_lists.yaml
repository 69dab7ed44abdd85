projects: [ACME]
calls:
  - {tool: plane_list_my_issues}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_search_issues, args: {query: Flaky}}
  - {tool: plane_read, args: {resource: v1.workspaces.workItems, method: search, args: {params: {search: Flaky}}}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects, method: list, args: {params: {fields: [name]}}}}

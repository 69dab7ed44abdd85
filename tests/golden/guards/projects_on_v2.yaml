projects: [ACME]
demo: {v2: true}
calls:
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_read, args: {resource: workspaces.workItems, method: list, args: {params: {search: Flaky, fields: [name]}}}}
  - {tool: plane_read, args: {resource: workspaces.projects, method: iterate, args: {params: {fields: [identifier]}}}}
  - {tool: plane_read, args: {resource: workspaces.projects.workItems, method: list, args: {project: ENG}}}
  - {tool: plane_read, args: {resource: workspaces.webhooks, method: list}}

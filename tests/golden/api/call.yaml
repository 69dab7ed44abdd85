demo: {v2: true}
requests: all
calls:
  - tool: plane_call
    args: {resource: workspaces.projects.cycles, method: list, args: {project: ENG, params: {per_page: 20, fields: [name]}}}
  - tool: plane_call
    args: {resource: workspaces.workItems, method: iterate, limit: 2, args: {params: {priority: urgent, fields: [name]}}}
  - tool: plane_read
    args: {resource: workspaces.workItems, method: iterate, args: {params: {filters: {priority: urgent}, fields: [identifier]}}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: create, args: {project: ENG, data: {name: ops}}}}

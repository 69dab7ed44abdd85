# Nothing is sent, not even the probe for v2.
demo: {v2: true}
requests: all
calls:
  - {tool: plane_call, args: {resource: workspaces.projects.label, method: list}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: make}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: list}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: list, args: {projekt: ENG}}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: list, args: {project: ..}}}
  - {tool: plane_call, args: {resource: workspaces.projects.labels, method: create, args: {project: ENG, data: {name: x, colour: red}}}}
  - {tool: plane_call, args: {resource: workspaces.workItems, method: list, args: {params: {fields: [nmae]}}}}
  - {tool: plane_call, args: {resource: workspaces.workItems, method: iterate, limit: 1001}}
  - {tool: plane_call, args: &delete {resource: v1.workspaces.projects.labels, method: delete, args: {project: ENG, label: infra}}}
  - {tool: plane_read, args: *delete}
  - {tool: plane_read, args: {resource: workspaces.projects.labels, method: create, args: {project: ENG, data: {name: x}}}}

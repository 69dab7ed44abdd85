requests: all
key: ""
calls:
  - {tool: plane_describe, args: {resource: workspaces.projects.cycles, method: list}}
  - {tool: plane_describe, args: {resource: v1.workspaces.projects.labels, method: create}}
  - {tool: plane_describe, args: {resource: workspaces.projects.labels, method: delete}}
  - {tool: plane_describe, args: {resource: workspaces.project.cycle, method: list}}
  - {tool: plane_describe, args: {resource: workspaces.projects.cycles, method: lst}}

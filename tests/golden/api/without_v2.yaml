demo: {variants: []}
requests: all
calls:
  - {tool: plane_resources, args: {query: cycle}}
  - {tool: plane_call, args: {resource: workspaces.projects.cycles, method: list, args: {project: ENG}}}
  - {tool: plane_read, args: {resource: workspaces.webhooks, method: list}}

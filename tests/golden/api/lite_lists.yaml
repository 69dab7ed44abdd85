demo: {variants: [ce-1.4]}
calls:
  - {tool: plane_resources, args: {query: workspace members lite}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.members, method: iterateLite, args: {project: 3D}}}
  - {tool: plane_resources, args: {query: worklog}}

tools: [tasks, api]
read_only: true
calls:
  - {tool: plane_list_labels, args: {project: 3D}}
  - {tool: plane_list_cycles, args: {project: ACME}}
  - {tool: plane_add_comment, args: {key: ACME-130, text: Hello}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.labels, method: iterate, args: {project: 3D, params: {fields: [name]}}}}

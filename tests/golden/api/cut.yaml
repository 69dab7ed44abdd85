demo: {items: 300}
tool: plane_read
args: {resource: v1.workspaces.projects.workItems, method: iterate, limit: 300, args: {project: BIG, params: {fields: [description_html]}}}

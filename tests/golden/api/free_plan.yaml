demo: {variants: [free-plan]}
tool: plane_call
args: {resource: v1.workspaces.projects.workItems.worklogs, method: create, args: {workItem: ACME-130, data: {duration: 90}}}

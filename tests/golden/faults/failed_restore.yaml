replies:
  - {method: PATCH, skip: 1, status: 403, body: {detail: Not now.}}
tool: plane_call
args:
  resource: v1.workspaces.projects.workItems
  method: update
  args: {project: ENG, workItem: ENG-1, data: {assignees: [e022a5c1-3d90-4aed-b132-e4830532860c]}}

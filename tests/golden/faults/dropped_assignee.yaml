# Plane drops a guest from a write, and the old assignees with her.
- {tool: plane_update_issue, args: {key: ENG-1, assignees: [gita], priority: low}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.workItems
    method: update
    args: {project: ENG, workItem: ENG-1, data: {assignees: [e022a5c1-3d90-4aed-b132-e4830532860c]}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.workItems
    method: create
    args: {project: ENG, data: {name: For a guest, assignees: [e022a5c1-3d90-4aed-b132-e4830532860c]}}
- {tool: plane_get_issue, args: {key: ENG-1}}

- {tool: plane_update_issue, args: {key: ACME-131, title: Other, description: Other, parent: ACME-116, state: Done}}
- {tool: plane_undo, args: {id: last}, dry_run: true}
- {tool: plane_undo, args: {id: last}}
- tool: plane_call
  args: {resource: v1.workspaces.projects.labels, method: update, args: {project: ACME, label: bug, data: {name: defect}}}
- {tool: plane_undo, args: {id: last}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.workItems
    method: update
    args: {project: ACME, workItem: ACME-111, data: {archived_at: "2027-01-06"}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_link_issue, args: {key: ACME-132, relation: blocking, to: [ACME-116]}}
- {tool: plane_undo, args: {id: last}}
- {advance: 8d}
- {tool: plane_undo}

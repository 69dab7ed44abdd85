# ACME-130 is in Sprint 12, and ACME-116 in no cycle.
- {tool: plane_update_issues, args: {keys: [ACME-130, ACME-116], cycle: Sprint 13, module: Accounts}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_update_issue, args: {key: ACME-130, clear: [cycle, module]}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_undo, args: {id: last}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.cycles.workItems
    method: add
    args: {project: ACME, cycle: Someday, workItemIds: ["${ACME-130}", "${ACME-131}"]}
- {tool: plane_update_issue, args: {key: ACME-131, cycle: Sprint 13}, outside: true}
- {tool: plane_undo, args: {id: last}}

# Names in paths, bodies and filters, in both versions of the API.
demo: {v2: true}
calls:
  - tool: plane_call
    args:
      resource: workspaces.projects.cycles
      method: transfer
      args: {project: Acme Shop, cycle: Sprint 11, data: {new_cycle_id: Sprint 13}}
      confirm: true
  - tool: plane_call
    args:
      resource: workspaces.projects.modules.workItems
      method: add
      args: {project: ACME, module: accounts, workItemIds: '["ACME-116", "Export orders as CSV"]'}
  - tool: plane_call
    args:
      resource: workspaces.projects.workItems
      method: update
      args:
        workItem: Add a dark theme
        data: {state_id: Done, label_ids: [bug, "${ACME/frontend}"], assignee_ids: [sam]}
        params: {fields: [name]}
  - tool: plane_read
    args:
      resource: workspaces.projects.workItems
      method: iterate
      args: {project: ACME, params: {fields: [name], filters: {assignee_id: sam, state_id__in: [Done]}}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.members
      method: create
      args: {project: ENG, data: {member: noor, role: 15}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.labels
      method: update
      args: {project: ACME, label: frontend, data: {parent: feature}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.links
      method: delete
      args: {workItem: ACME-130, link: https://example.com/none}
      confirm: true
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.cycles.workItems
      method: add
      args: {project: ACME, cycle: Sprint 31, workItemIds: [ACME-116]}

projects: [ACME]
calls:
  - {tool: plane_read, args: {resource: v1.workspaces.projects.workItems, method: list, args: {project: d485bc1f-c365-4c4d-9311-764f9b2294e8}}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.workItems, method: retrieve, args: {project: ACME, workItem: b991a9ef-6946-439b-9e1b-0871ce0566bd}}}
  - {tool: plane_read, args: {resource: v1.workspaces.workItems, method: retrieveByIdentifier, args: {identifier: eng-7}}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects, method: list, args: {slug: other}}}
  - {tool: plane_read, args: {resource: v1.workspaces.invitations, method: list}}
  - {tool: plane_call, args: {resource: v1.workspaces.projects, method: delete, args: {project: d485bc1f-c365-4c4d-9311-764f9b2294e8}, confirm: true}}
  - {tool: plane_call, args: {resource: v1.workspaces.projects, method: create, args: {data: {name: New, identifier: NEW}}}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.cycles, method: create, args: {project: ACME, data: {name: New, project_id: d485bc1f-c365-4c4d-9311-764f9b2294e8}}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.relations
      method: create
      args: {project: ACME, workItem: ACME-131, data: {relation_type: blocking, issues: [b991a9ef-6946-439b-9e1b-0871ce0566bd]}}
  # Ids that a tool has read itself may be sent.
  - {tool: plane_link_issue, args: {key: ACME-131, relation: blocking, to: [ACME-132]}}
  - {tool: plane_create_issue, args: {project: ACME, title: New, cycle: current}, dry_run: true}
  - {tool: plane_create_issue, args: {project: ACME, title: New, cycle: current}}

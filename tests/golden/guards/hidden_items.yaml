# ENG-7 is hidden. Plane would take a comment for it under ACME's path, and delete it with its ancestor ACME-132.
projects: [ACME]
replies:
  - path: "*/projects/${ENG}/work-items/"
    body: [{id: "${ENG-7}", parent: "${ACME-131}"}]
calls:
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.comments
      method: create
      args: {project: ACME, workItem: "${ENG-7}", data: {comment_html: <p>Hi</p>}}
  - tool: plane_read
    args: {resource: v1.workspaces.projects.workItems.links, method: iterate, args: {project: ACME, workItem: "${ENG-7}"}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.comments
      method: create
      args: {project: ACME, workItem: "${ACME-131}", data: {comment_html: <p>Hi</p>}}
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/work-items/${ACME-131}/", body: {parent: "${ACME-132}"}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.workItems, method: delete, args: {project: ACME, workItem: ACME-132}, confirm: true}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.workItems, method: delete, args: {project: ACME, workItem: ACME-116}, confirm: true}

replies:
  - {method: POST, path: "*/work-items/", skip: 1, times: 1, status: 400, body: {error: Not today}}
tool: plane_create_issues
args: {project: ACME, items: [{title: A}, {title: B, parent: A}, {title: C, parent: B}, {title: D, parent: A, blocked_by: [B]}]}

# A blocker that Plane does not store is reported.
replies:
  - {method: POST, path: "*/relations/", status: 201, body: []}
tool: plane_create_issues
args: {project: ACME, items: [{title: Ship, blocked_by: [ACME-116]}]}

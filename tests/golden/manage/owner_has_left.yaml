# Plane 1.5 refuses an owner who is not in the project, so that one is not sent back.
calls:
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 12}/", body: {owned_by: "${gita}"}}
  - {tool: plane_close_cycle, args: {project: ACME, to: none, confirm: true}}

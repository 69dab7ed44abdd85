# No copy is made if the original could not be cancelled afterwards.
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/states/${ACME/Cancelled}/", body: {group: completed}}
- {tool: plane_move_issue, args: {key: ACME-116, project: ENG}}

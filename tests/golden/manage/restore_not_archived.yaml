# An item that was changed here and then deleted is not taken for an archived one.
- {tool: plane_update_issue, args: {key: ACME-116, priority: low}}
- {request: "DELETE /api/v1/workspaces/acme/projects/${ACME}/work-items/${ACME-116}/"}
- {tool: plane_update_issue, args: {key: ACME-116, archived: false}}

# Plane deletes the labels of a group with it, so the question names them.
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/labels/${ACME/backend}/", body: {parent: "${ACME/feature}"}}
- {tool: plane_delete, args: {project: ACME, label: feature}}

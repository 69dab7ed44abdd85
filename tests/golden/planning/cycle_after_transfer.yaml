- &cycles {tool: plane_list_cycles, args: {project: ACME}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 12}/", body: {end_date: "2027-01-06T11:00:00Z"}}
- request: "POST /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 12}/transfer-issues/"
  body: {new_cycle_id: "${ACME/Sprint 13}"}
- *cycles

# The next cycle can be planned while none is running.
- {request: "DELETE /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 12}/"}
- {prompt: plan_cycle, args: {project: ACME}}

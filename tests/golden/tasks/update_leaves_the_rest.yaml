# A description that is the same is not sent, and dates that were in the wrong order already stop no other change.
- {tool: plane_create_issue, args: {project: ACME, title: Late, description: As it was., start_date: 2027-02-01}, outside: true}
- {tool: plane_update_issue, args: {key: ACME-138, description: As it was., priority: low}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/work-items/${workItems/1}/", body: {target_date: 2027-01-15}}
- {tool: plane_update_issue, args: {key: ACME-138, priority: high}}

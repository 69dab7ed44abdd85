# Each write follows a call that cached the names, and an outside change to what they mean.
- {tool: plane_list_labels, args: {project: ACME}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/labels/${ACME/feature}/", body: {name: v1}}
- {request: "POST /api/v1/workspaces/acme/projects/${ACME}/labels/", body: {name: feature}}
- {tool: plane_update_issue, args: {key: ACME-131, add_labels: [feature]}}
- {tool: plane_search_issues, args: {project: ACME, cycle: current, count_by: project}}
- request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 12}/"
  body: {start_date: "2027-03-01", end_date: "2027-03-10"}
- request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/cycles/${ACME/Sprint 13}/"
  body: {start_date: "2027-01-05", end_date: "2027-01-15"}
- {tool: plane_update_issue, args: {key: ACME-116, cycle: current}}

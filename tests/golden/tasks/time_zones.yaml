# ACME-116 changes at 20:00 UTC on the 6th, which is the 7th for Priya. In Auckland the 7th has begun too.
demo: {clock: "2027-01-06T20:00:00Z"}
calls:
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/", body: {timezone: Pacific/Auckland}}
  - {tool: plane_update_issue, args: {key: ACME-116, target_date: 2027-01-06, comment: Late.}}
  - {tool: plane_search_issues, args: {project: ACME, updated_since: 2027-01-07}}
  - {tool: plane_search_issues, args: {project: ACME, updated_since: 2027-01-07}, key: priya}
  - {tool: plane_list_comments, args: {key: ACME-116}, key: priya}
  - {tool: plane_search_issues, args: {project: ACME, cycle: current, count_by: priority}, key: priya}

# Each call is made twice, and must say the same: by v2, and by v1 once v2 fails.
demo: {v2: true}
requests: all
replies:
  - {path: /api/v2/workspaces/*, skip: 7, status: 403, body: {detail: No.}}
calls:
  - &mine {tool: plane_list_my_issues}
  - &unassigned {tool: plane_search_issues, args: {project: ACME, assignee: none, priority: [high, low], sort: priority}}
  - &due {tool: plane_search_issues, args: {due_before: 2027-01-05, state_groups: [unstarted, started], sort: due}}
  - &children {tool: plane_search_issues, args: {parent: ACME-130, sort: created, limit: 2}}
  - &bugs {tool: plane_search_issues, args: {labels: [bug], state: In Progress}}
  - &labels {tool: plane_search_issues, args: {count_by: label, state_groups: [backlog]}}
  - &projects {tool: plane_search_issues, args: {count_by: project}}
  - *mine
  - *unassigned
  - *due
  - *children
  - *bugs
  - *labels
  - *projects

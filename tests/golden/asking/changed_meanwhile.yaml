# The lists of projects and cycles are a moment old when someone changes them.
- &current {tool: plane_search_issues, args: {project: ACME, cycle: current, count_by: project}}
- {tool: plane_close_cycle, args: {project: ACME, to: none, confirm: true}, outside: true}
- {tool: plane_save_project, outside: true,
   args: {project: ACME, cycles: [{name: Sprint 13, start_date: 2027-01-06, end_date: 2027-01-20}]}}
- advance: 2m
- *current
- &count {tool: plane_search_issues, args: {project: ENG, count_by: project}}
- {tool: plane_save_project, args: {project: ENG, archived: true}, outside: true}
- *count
- &other {tool: plane_search_issues, args: {project: ACME, state: Todo}}
- request: DELETE /api/v1/workspaces/acme/projects/${ACME}/
- *other
- {tool: plane_list_projects, args: {slug: "https://plane.example.com/acme/"}}

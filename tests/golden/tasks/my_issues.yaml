- {tool: plane_list_my_issues}
- {tool: plane_list_my_issues, args: {project: ACME, state_groups: [completed, cancelled]}}
- {tool: plane_list_my_issues, args: {project: 3D, state_groups: [started]}}
# The advice leads to the rest of the same list.
- {tool: plane_list_my_issues, args: {limit: 3}}
- {tool: plane_search_issues, args: {assignee: me, state_groups: [backlog, unstarted, started], offset: 3}}
- {tool: plane_list_my_issues, args: {project: OLD}}
- {tool: plane_list_my_issues, args: {limit: 201}}

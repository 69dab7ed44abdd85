# ENG is reached through a teamspace, and PUB not at all.
demo: {variants: [teamspace]}
calls:
  - {tool: plane_list_projects}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_list_states, args: {project: ENG}}
  - {tool: plane_list_states, args: {project: PUB}}
  - {tool: plane_list_my_issues}
  - {tool: plane_query, args: {sql: "SELECT project, count(*) FROM items GROUP BY 1"}}
  - {tool: plane_save_project, args: {project: ENG, labels: [{name: docs}]}}
  - {tool: plane_save_project, args: {project: PUB, labels: [{name: docs}]}}
  - {tool: plane_update_issues, args: {matching: "SELECT key FROM items WHERE key = 'ENG-5'", priority: urgent}}

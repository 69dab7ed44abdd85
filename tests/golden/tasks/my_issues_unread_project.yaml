replies:
  - {path: "*/projects/${ENG}/work-items/", status: 500}
calls:
  - {tool: plane_list_my_issues}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_list_my_issues, args: {project: ENG}}

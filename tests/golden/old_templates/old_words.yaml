# Replies that the old templates word in their own way.
kit: old.kit.yaml
replies:
  - {path: "*/projects/${ENG}/work-items/", status: 500}
  - {path: "*/intake-issues/", status: 500}
calls:
  - {tool: plane_list_my_issues, args: {limit: 1}}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_search_issues, args: {project: ACME, query: dark theme}}
  - {tool: plane_search_issues, args: {labels: [frontend], limit: 1}}
  - {tool: plane_resources, args: {query: stickies, api: v1}}

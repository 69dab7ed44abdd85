# The rate limit is reached after two searches, so the next ones answer from what was read.
kit: old.kit.yaml
replies:
  - {path: "*/workspaces/acme/projects/", skip: 2, status: 429, headers: {retry-after: 60}}
calls:
  - {tool: plane_list_my_issues, args: {limit: 1}}
  - {tool: plane_search_issues, args: {limit: 1}}
  - {tool: plane_list_my_issues, args: {limit: 1}}
  - {tool: plane_search_issues, args: {limit: 1}}

# The second search has old rows of ENG to show, and says that they are old.
replies:
  - {path: "*/projects/${ENG}/work-items/", times: 1, status: 500, body: {error: Something went wrong}}
  - {path: "*/projects/${ENG}/work-items/", skip: 1, status: 500, body: {error: Something went wrong}}
calls:
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_search_issues, args: {count_by: project}}

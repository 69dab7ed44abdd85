# A name is looked up in each project. One that is ambiguous anywhere, or known nowhere, is refused.
- {tool: plane_search_issues, args: {state: in review}}
- {tool: plane_search_issues, args: {labels: [bug], count_by: project}}
- {tool: plane_search_issues, args: {labels: [infra]}}
- {tool: plane_search_issues, args: {cycle: current, assignee: me}}
- {tool: plane_search_issues, args: {labels: [BUG]}}
- {tool: plane_search_issues, args: {labels: [infar]}}
- {tool: plane_search_issues, args: {state: Doing}}
- {tool: plane_search_issues, args: {assignee: sam}}
- {tool: plane_update_issues, args: {keys: [ACME-119, ENG-9, 3D-2], state: Done, add_labels: [bug]}}

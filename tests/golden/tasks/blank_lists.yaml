# A model that fills every list with [] and every date with null does not mean to clear them.
- tool: plane_update_issue
  args: {key: ACME-130, priority: low, labels: [], assignees: [], add_labels: [], remove_labels: [], clear: [], target_date: null}
- {tool: plane_update_issues, args: {keys: [ACME-130], labels: [], add_assignees: "[]"}}
- {tool: plane_update_issue, args: {key: ACME-130, priority: low, add_labels: [], title: ""}}
- {tool: plane_update_issue, args: {key: ACME-130, labels: [], target_date: null}}

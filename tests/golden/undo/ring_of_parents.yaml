- tool: plane_create_issues
  args: {project: ACME, items: [{title: Top}, {title: Middle, parent: Top}, {title: Bottom, parent: Middle}]}
  outside: true
- {tool: plane_update_issue, args: {key: Middle, clear: [parent]}}
- {tool: plane_update_issue, args: {key: Top, parent: Bottom}, outside: true, key: jose}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_update_issue, args: {key: Top, clear: [parent]}, outside: true, key: jose}
- {tool: plane_undo, args: {id: last}}

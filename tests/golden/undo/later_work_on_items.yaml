# Priya works on three of four new items.
- tool: plane_create_issues
  args: {project: ACME, items: [{title: Described}, {title: Discussed}, {title: Divided}, {title: Untouched}]}
- {tool: plane_update_issue, args: {key: Described, description: A day's work.}, key: priya, outside: true}
- {tool: plane_update_issue, args: {key: Discussed, comment: Why?, link: "https://example.com/"}, key: priya, outside: true}
- {tool: plane_create_issue, args: {project: ACME, title: Part, parent: Divided}, key: priya, outside: true}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_undo, args: {id: last, confirm: true}}
# Nothing is left to delete, so there is nothing to confirm.
- {tool: plane_undo, args: {id: 1}}
# An item stays if its sub-item does, though the same call made both.
- {tool: plane_create_issues, args: {project: ACME, items: [{title: Whole}, {title: Piece, parent: Whole}]}}
- {tool: plane_add_comment, args: {key: Piece, text: Mine.}}
- {tool: plane_undo, args: {id: 6, confirm: true}}
# Once the later call is undone, the two are as they were made.
- {tool: plane_undo, args: {id: last, confirm: true}}
- {tool: plane_undo, args: {id: 6}}
- {tool: plane_undo, args: {id: 6, confirm: true}}

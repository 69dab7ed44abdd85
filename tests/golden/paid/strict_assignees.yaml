demo: {variants: [strict-assignees]}
calls:
  - {tool: plane_update_issue, args: {key: ENG-1, assignees: [gita]}}
  - {tool: plane_update_issue, args: {key: ENG-3, add_assignees: [me]}}
  - {tool: plane_create_issue, args: {project: ENG, title: For a guest, assignees: [gita]}}
  # Its old assignee, who is deactivated, is refused first.
  - {tool: plane_update_issues, args: {keys: [ENG-10], add_assignees: [gita]}}

# An unknown filter is never taken for one that asks for other rows.
calls:
  - {tool: plane_search_issues, args: {due_after: today}}
  - {tool: plane_search_issues, args: {not_assignee: me}}
  - {tool: plane_search_issues, args: {state_group: [started]}}
  - {tool: plane_list_my_issues, args: {created_by: me}}

key: gita
calls:
  - {tool: plane_list_projects}
  - {tool: plane_list_my_issues}
  - {tool: plane_search_issues, args: {assignee: jose}}
  - {tool: plane_search_issues, args: {count_by: assignee}}
  - {tool: plane_get_issue, args: {key: ENG-8, include: [comments, children, relations, links, attachments, history, cycle]}}
  - {tool: plane_get_issue, args: {key: ACME-130}}
  - {tool: plane_list_members, args: {project: ENG}}
  - {tool: plane_add_comment, args: {key: ENG-8, text: Any news?}}
  - {tool: plane_update_issue, args: {key: ENG-8, priority: urgent}}
  - {tool: plane_create_issue, args: {project: ENG, title: A request}}

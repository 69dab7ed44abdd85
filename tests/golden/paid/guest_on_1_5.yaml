# A guest is shown nobody else's email.
demo: {variants: [ce-1.5]}
key: demo-gita
calls:
  - {tool: plane_list_members, args: {project: ENG}}
  - {tool: plane_get_issue, args: {key: ENG-2, include: [comments, history]}}
  - {tool: plane_search_issues, args: {project: ENG, count_by: assignee}}
  - {tool: plane_search_issues, args: {project: ENG, assignee: sam}}
  - {tool: plane_query, args: {project: ENG, sql: SELECT * FROM members}}
  - {tool: plane_add_comment, args: {key: ENG-2, text: "@maya is this fixed?"}}

# 3D gives José every item that arrives without an assignee. The fourth correction fails.
replies:
  - {method: PATCH, path: "*/work-items/*", skip: 3, status: 403, body: {detail: You do not have permission to perform this action.}}
calls:
  - {tool: plane_create_issue, args: {project: 3D, title: Mine}}
  - {tool: plane_create_issue, args: {project: 3D, title: Nobody's, assignees: []}}
  - {tool: plane_create_issues, args: {project: 3D, items: [{title: A, assignees: []}, {title: B, assignees: [none]}, {title: C}]}}
  - {tool: plane_create_issue, args: {project: 3D, title: Not corrected, assignees: []}}

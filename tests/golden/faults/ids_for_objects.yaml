replies:
  - {path: "*/work-items/3D-2/", body: {id: "${3D-2}", sequence_id: 2, project: "${3D}", state: "${3D/Todo}", parent: null}}
  - {path: "*/comments/", body: {total_count: 1, results: [{id: "${3D-2}", comment_html: <p>Hi</p>, actor: "${maya}"}]}}
calls:
  - {tool: plane_get_issue, args: {key: 3D-2}}
  - {tool: plane_list_comments, args: {key: ACME-130}}

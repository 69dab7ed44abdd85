# A row whose contents cannot be read is not deleted.
replies: [{method: GET, path: "*/comments/", status: 403, body: {detail: Not allowed.}}]
calls:
  - {tool: plane_create_issue, args: {project: ACME, title: One}}
  - {tool: plane_undo, args: {id: last}}
  - {tool: plane_undo, args: {id: last, confirm: true}}

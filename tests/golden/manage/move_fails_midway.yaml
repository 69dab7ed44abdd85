# The original stays open until its copy is complete, and the same call finishes the move.
replies:
  - {method: POST, path: "*/projects/${ENG}/*/comments/", times: 1, status: 400, body: {error: Not today}}
calls:
  - {tool: plane_create_issue, args: {project: ACME, title: Misfiled}, outside: true}
  - {tool: plane_add_comment, args: {key: ACME-138, text: Seen twice.}, outside: true}
  - &move {tool: plane_move_issue, args: {key: ACME-138, project: ENG}}
  - *move

# Three equal comments: the second is lost, and the third is stored without an answer.
replies:
  - {method: POST, skip: 1, times: 1, status: 502, text: <h1>Bad Gateway</h1>}
  - {method: POST, skip: 1, fault: drop_after}
calls:
  - {tool: plane_add_comment, args: {key: ACME-131, text: Ping}}
  - {tool: plane_add_comment, args: {key: ACME-131, text: Ping}}
  - {tool: plane_add_comment, args: {key: ACME-131, text: Ping}}
  - {tool: plane_list_comments, args: {key: ACME-131}}

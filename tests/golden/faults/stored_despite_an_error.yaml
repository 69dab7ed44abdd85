# A paid edition has answered 400 to a comment that it stored. The second comment is really rejected.
replies:
  - {method: POST, path: "*/comments/", times: 1, status: 400, body: {error: The payload is not valid}, handled: true}
  - {method: POST, path: "*/comments/", status: 400, body: {error: The payload is not valid}}
calls:
  - {tool: plane_add_comment, args: {key: ACME-131, text: Stored}}
  - {tool: plane_add_comment, args: {key: ACME-131, text: Not stored}}
  - {tool: plane_list_comments, args: {key: ACME-131}}

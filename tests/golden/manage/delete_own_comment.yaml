# A member who is no admin may delete their own comment.
key: jose
calls:
  - {tool: plane_add_comment, args: {key: ACME-116, text: Wrong item.}}
  - {tool: plane_delete, args: {key: ACME-116, comment: last, confirm: true}}

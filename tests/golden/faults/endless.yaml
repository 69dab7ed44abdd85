# A reply and an image that never end. The server goes on.
replies:
  - {path: "*/projects/", times: 3, body: [], fault: endless}
  - {path: /uploads/*, times: 1, base64: iVBORw0KGgo=, fault: endless}
calls:
  - {tool: plane_list_projects}
  - {tool: plane_get_issue_images, args: {key: ACME-130}}

replies:
  - {path: "*/attachments/${ACME-130/checkout}/", status: 404, body: {error: The requested resource does not exist.}}
  - {path: "*/comments/", skip: 1, status: 500}
calls:
  - {tool: plane_get_issue_images, args: {key: ACME-130}}
  - {tool: plane_get_issue_images, args: {key: ACME-116}}

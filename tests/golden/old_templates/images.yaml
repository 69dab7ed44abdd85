kit: old.kit.yaml
replies:
  - {path: "*/attachments/${ACME-130/checkout}/", times: 1, status: 404, body: {error: It does not exist.}}
calls:
  - {tool: plane_get_issue_images, args: {key: ACME-130, dir: <tmp>/a}}
  - {tool: plane_get_issue_images, args: {key: ACME-130, dir: <tmp>/b, attachments: true}}

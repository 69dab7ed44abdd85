replies:
  - {path: /uploads/*, times: 1, status: 503}
  - {path: /uploads/*, times: 1, fault: drop}
tool: plane_get_issue_images
args: {key: ACME-130, inline: true}

replies:
  - {path: "*/comments/", status: 500}
  - {path: "*/relations/", status: 404, body: {error: Page not found.}}
tool: plane_get_issue
args: {key: ACME-120, include: [comments, children, relations]}

replies:
  - {method: POST, path: "*/${ACME-122}/comments/", times: 1, status: 400, body: {error: Not today}}
calls:
  - &batch {tool: plane_update_issues, args: {keys: [ACME-116, ACME-122], priority: urgent, comment: Needed for the sale.}}
  - *batch
  - *batch
  - advance: 2d
  - {tool: plane_update_issues, args: {keys: [ACME-116], comment: Needed for the sale.}}

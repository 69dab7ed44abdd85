replies:
  - {method: POST, path: "*/relations/", times: 1, status: 201, body: []}
  - {method: GET, path: "*/${ACME-116}/relations/", skip: 3, status: 500}
calls:
  - &block {tool: plane_link_issue, args: {key: ACME-116, relation: blocking, to: [ACME-122]}}
  - *block

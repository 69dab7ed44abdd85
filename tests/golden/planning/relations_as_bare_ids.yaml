replies:
  - {method: GET, path: "*/relations/", body: {blocking: ["${ACME-129}"], blocked_by: [], relates_to: ["${ENG-7}", "${ACME-110}"]}}
calls:
  - {tool: plane_get_issue, args: {key: ACME-116, include: [relations]}}
  - {tool: plane_link_issue, args: {key: ACME-116, relation: blocking, to: [ACME-129]}}

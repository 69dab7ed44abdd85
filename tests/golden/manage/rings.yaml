# ACME-128 blocks ACME-130, which blocks ACME-129.
- {tool: plane_link_issue, args: {key: ACME-129, relation: blocking, to: [ACME-128], url: "https://example.com/plan"}}
- {tool: plane_link_issue, args: {key: ACME-128, relation: blocked_by, to: [ACME-116, ACME-129]}}
- {tool: plane_link_issue, args: {key: ACME-128, relation: blocking, to: [ACME-129], url: "https://example.com/plan"}}

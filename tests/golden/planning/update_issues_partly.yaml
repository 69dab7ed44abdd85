replies:
  - {method: POST, path: "*/cycle-issues/", times: 1, status: 400, body: {error: Cycles are locked}}
  - {method: POST, path: "*/module-issues/", times: 1, body: [{issue: "${ACME-119}"}]}
  - {method: PATCH, path: "*/work-items/${ACME-126}/", times: 1, status: 400, body: {error: The item is locked}}
calls:
  - &move {tool: plane_update_issues, args: {keys: [ACME-114, ACME-119, ACME-126], priority: low, cycle: Sprint 13}}
  - *move
  - {tool: plane_update_issues, args: {keys: [ACME-114, ACME-119], module: Accounts}}

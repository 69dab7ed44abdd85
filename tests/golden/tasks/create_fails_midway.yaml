replies:
  - {method: POST, path: "*/cycle-issues/", status: 400, body: {error: Cycles are locked}}
  - {method: POST, path: "*/work-items/", skip: 2, times: 1, status: 400, body: {name: [This title is not allowed.]}}
calls:
  - {tool: plane_create_issue, args: {project: ACME, title: Single, cycle: current, module: Checkout}}
  - tool: plane_create_issues
    args: {project: ACME, items: [{title: A, cycle: current, module: Checkout}, {title: B}, {title: C, cycle: current}, {title: D}]}

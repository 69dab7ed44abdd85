dry_run: true
calls:
  - {tool: plane_update_issue, args: {key: ACME-119, state: Done, cycle: current, link: "https://example.com/7", comment: Fixed.}}
  - {tool: plane_create_issue, args: {project: ACME, title: New, cycle: current, module: Checkout}}
  - {tool: plane_create_issues, args: {project: ACME, items: [{title: A, cycle: current}, {title: B}]}}
  - {tool: plane_update_issues, args: {keys: [ACME-119, ACME-999], priority: low, module: Accounts}}
  - {tool: plane_link_issue, args: {key: ACME-116, relation: blocking, to: [ACME-122]}}

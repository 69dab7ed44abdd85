- tool: plane_create_issues
  args:
    project: ACME
    parent: ACME-126
    format: markdown
    items:
      - {title: Design, labels: [needs design], assignees: [sam], cycle: Sprint 13}
      - {title: Model, description: "- [ ] Lines", priority: high, cycle: Sprint 13, module: Checkout}
      - {title: API, state: Todo, start_date: 2027-01-11, target_date: 2027-01-15}
      - {title: Screen}
      - {title: Mail}
      - {title: Ledger}
      - {title: Tests, assignees: []}
      - {title: Coupons, parent: ACME-120}
- {tool: plane_search_issues, args: {project: ACME, parent: ACME-126, count_by: assignee}}
- tool: plane_create_issues
  args: {project: ACME, items: [{title: Fine}, {title: B, labels: [bgu]}, {title: C, parent: ENG-2}, {title: D, labels: [bgu]}]}
- {tool: plane_create_issues, args: {project: PUB, items: [{title: A}]}}
- {tool: plane_create_issues, args: {project: ACME, items: []}}

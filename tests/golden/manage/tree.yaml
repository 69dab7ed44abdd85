- tool: plane_create_issues
  args:
    project: ACME
    items:
      - {title: Gift cards}
      - {title: Selling, parent: Gift cards}
      - {title: Redeeming, parent: Gift cards, blocked_by: [Selling]}
      - {title: Card designs, parent: Selling}
      - {title: Purchase page, parent: Selling, blocked_by: [card designs, Code store]}
      - {title: Code store, parent: Selling}
      - {title: Balance check, parent: Redeeming, blocked_by: [Code store]}
      - {title: Pay by card, parent: Redeeming, blocked_by: [Balance check, ACME-128]}
      - {title: Announce it, parent: Gift cards}
- {tool: plane_get_issue, args: {key: Purchase page, include: [relations]}}
# A parent that is listed after its sub-item is created first.
- {tool: plane_create_issues, args: {project: ACME, parent: ACME-120, items: [{title: Leaf, parent: Branch}, {title: Branch}]}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: A, parent: B}, {title: B, parent: A}, {title: C}]}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: A, blocked_by: [B]}, {title: B, blocked_by: [A]}]}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: A}, {title: A}, {title: B, parent: A}]}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: A}, {title: B, blocked_by: [ACME-999]}]}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: A}, {title: B, parent: A, blocked_by: [A]}]}, dry_run: true}

- tool: plane_create_issue
  args:
    {project: ACME, title: Limit coupons per order, state: Todo, labels: [feature], assignees: [priya], parent: ACME-120,
     cycle: Sprint 13, module: Checkout}
- {tool: plane_update_issue, args: {key: ACME-130, add_labels: [frontend]}}
- {tool: plane_update_issue, args: {key: ACME-124, state: Done, comment: Fixed in 2.4., link: "https://example.com/acme/shop/pull/43"}}
- {tool: plane_link_issue, args: {key: Pricing service returns amounts as floats, relation: blocking, to: [ACME-128]}}
- {tool: plane_get_issue, args: {key: ACME-128, include: [relations]}}

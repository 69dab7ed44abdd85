# Neither a long line of parents nor a triangle of related items is a ring.
- tool: plane_create_issues
  args: {project: ACME, items: [{title: A}, {title: B, parent: A}, {title: C, parent: B}, {title: D, parent: C}]}
  outside: true
- {tool: plane_update_issue, args: {key: ACME-116, parent: ACME-141}}
- {tool: plane_link_issue, args: {key: ACME-138, relation: relates_to, to: [ACME-139, ACME-140]}}
- {tool: plane_link_issue, args: {key: ACME-139, relation: relates_to, to: [ACME-140]}}

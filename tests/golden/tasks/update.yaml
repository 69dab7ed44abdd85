- tool: plane_update_issue
  args: &change
    {key: ACME-122, title: Export orders, description: One row each., state: In Progress, priority: none, assignees: [jose, sam],
     labels: [], start_date: 2027-01-07, target_date: null}
- {tool: plane_update_issue, args: *change}
- {tool: plane_update_issue, args: {key: ACME-122, assignees: []}}
- {tool: plane_update_issue, args: {key: ACME-122, add_assignees: [me, priya], add_labels: [bug, feature]}}
- {tool: plane_update_issue, args: {key: ACME-122, remove_assignees: [me, jose], remove_labels: [bug], add_labels: [backend]}}
- {tool: plane_update_issue, args: {key: ACME-122, parent: ACME-120, cycle: current, module: Checkout}}
- {tool: plane_update_issue, args: {key: ACME-122, parent: Launch the spring sale, cycle: Sprint 12, module: Accounts}}
- {tool: plane_update_issue, args: {key: ACME-122, clear: [description, start_date, target_date, parent, cycle, module]}}
- {tool: plane_update_issue, args: {key: ACME-122, clear: [description, start_date, target_date, parent, cycle, module]}}
- {tool: plane_update_issue, args: {key: ACME-125, cycle: none, module: none}}

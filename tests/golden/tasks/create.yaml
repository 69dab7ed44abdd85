- {tool: plane_create_issue, args: {project: ACME, title: " Just a title "}}
- tool: plane_create_issue
  args:
    {project: Acme Shop, title: Everything, description: "One\n<b>Two</b>", state: todo, priority: high, assignees: [me, Priya Nair],
     labels: [BUG, needs design], start_date: 2027-01-07, target_date: 2027-01-20}
- {tool: plane_create_issue, args: {project: ACME, title: Markdown, format: markdown, description: "# Goal\n- [ ] `ship`", assignees: []}}
- {tool: plane_create_issue, args: {project: ACME, title: T, state: Doing}}
- {tool: plane_create_issue, args: {project: ACME, title: T, labels: [bug, infra]}}
- {tool: plane_create_issue, args: {project: ACME, title: T, assignees: [noor]}}
- {tool: plane_create_issue, args: {project: ACME, title: T, start_date: 2027-02-01, target_date: 2027-01-01}}
- {tool: plane_create_issue, args: {project: ACME, title: T, target_date: 2027-02-30}}
- {tool: plane_create_issue, args: {project: ACME, title: T, parent: ENG-2}}
- {tool: plane_create_issue, args: {project: ACME, title: T, cycle: Sprint 11}}
- {tool: plane_create_issue, args: {project: 3D, title: T, module: Viewer}}
- {tool: plane_create_issue, args: {project: ACME, title: "  "}}
- {tool: plane_create_issue, args: {project: OLD, title: T}}

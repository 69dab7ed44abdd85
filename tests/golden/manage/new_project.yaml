- &project
  tool: plane_save_project
  args:
    project: web
    create: true
    name: Web Shop
    description: The new storefront.
    lead: jose
    intake: true
    members: [{person: jose, role: admin}, {person: priya}, {person: alex.chen}, {person: samuel@example.com}]
    states: [{name: Testing, group: started}, {name: Blocked, group: started, color: "#ff0000"}, {name: Todo, rename: Ready}]
    labels: [{name: bug, color: "#ff0000"}, {name: feature}, {name: design}, {name: docs}, {name: infra}]
    modules: [{name: Cart, status: in-progress, lead: priya, target_date: 2027-02-01}, {name: Search}]
    cycles:
      - {name: Sprint 1, start_date: 2027-01-04, end_date: 2027-01-17}
      - {name: Sprint 2, start_date: 2027-01-18, end_date: 2027-01-31}
- *project
- tool: plane_create_issue
  args: {project: WEB, title: First, assignees: [priya, samuel@example.com], state: Ready, labels: [docs], cycle: current, module: Cart}
- tool: plane_save_project
  dry_run: true
  args: {project: APP, create: true, states: [{name: Todo, rename: Ready}], cycles: [{name: Later}]}

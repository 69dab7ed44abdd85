- &rename {tool: plane_save_project, args: {project: ACME, labels: [{name: bug, rename: defect}]}}
- *rename
- tool: plane_save_project
  key: alex.chen
  args:
    project: Acme Shop
    name: Acme Store
    intake: false
    states: [{name: in review, group: unstarted}]
    modules: [{name: Checkout, status: paused, lead: none}]
    cycles: [{name: Sprint 13, end_date: 2027-01-31}]
- {tool: plane_save_project, args: {project: 3D, cycles: [{name: First}]}, key: jose}
- {tool: plane_save_project, args: {project: ENG, archived: true}}
- {tool: plane_save_project, args: {project: ENG, labels: [{name: new}]}}
- {tool: plane_save_project, args: {project: ENG, archived: false, description: Back.}}

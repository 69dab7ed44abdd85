# PATCH answers 200 with the old values.
replies:
  - method: PATCH
    path: "*/work-items/*"
    body: {id: "${ACME-130}", name: Old title, priority: urgent, description_html: <p>Old</p>}
  - {method: PATCH, path: "*/cycles/*", body: {id: "${ACME/Sprint 13}", end_date: "2027-01-24T23:59:00Z"}}
calls:
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems
      method: update
      args: {project: ACME, workItem: ACME-130, data: {name: New title, priority: low}}
  - {tool: plane_update_issue, args: {key: ACME-130, priority: low}}
  - {tool: plane_edit_description, args: {key: ACME-131, append: More.}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.cycles
      method: update
      args: {project: ACME, cycle: Sprint 13, data: {end_date: "2027-02-01"}}

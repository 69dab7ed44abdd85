# Plane answers the undo with an end that is a day late. The check of an ordinary write would let that pass.
replies:
  - method: PATCH
    path: "*/cycles/*"
    skip: 1
    body: {id: "${ACME/Sprint 13}", end_date: "2027-01-25T23:59:00Z"}
calls:
  - {tool: plane_save_project, args: {project: ACME, cycles: [{name: Sprint 13, end_date: 2027-01-31}]}}
  - {tool: plane_undo, args: {id: last}}

# Plane's web app allows this, and its API does not.
replies:
  - path: "*/work-items/3D-2/"
    body:
      {id: "${3D-2}", sequence_id: 2, name: Load models, description_html: <p></p>, state: {}, priority: low, assignees: [], labels: [],
       start_date: null, target_date: null, created_at: "2026-12-04T14:20:00Z", updated_at: "2026-12-04T14:20:00Z", completed_at: null,
       project: {id: "${3D}", identifier: 3D}, parent: {id: "${ACME-120}", sequence_id: 120, project_id: "${ACME}"}}
calls:
  - {tool: plane_get_issue, args: {key: 3D-2}}
  - {tool: plane_update_issue, args: {key: 3D-2, parent: 3D-1}}

# Plane's web app allows a parent in another project, and its API does not.
projects: [3D]
replies:
  - path: "*/work-items/3D-2/"
    body:
      {id: "${3D-2}", sequence_id: 2, name: Load models, description_html: <p></p>, assignees: [], labels: [], start_date: null,
       target_date: null, project: {id: "${3D}", identifier: 3D}, parent: {id: "${ACME-120}", sequence_id: 120, project_id: "${ACME}"}}
  - {method: GET, path: "*/work-items/${3D-2}/", body: {id: "${3D-2}", parent: "${ACME-120}"}}
calls:
  - {tool: plane_update_issue, args: {key: 3D-2, clear: [parent]}}
  - {tool: plane_update_issue, args: {key: 3D-2, parent: 3D-1}}

replies:
  - {method: PATCH, path: "*/work-items/${ACME-116}/", times: 1, status: 400, body: {error: Not today}}
calls:
  - {tool: plane_save_project, args: {project: ACME, labels: &merge [{name: needs design, merge_into: frontend}]}}
  - &confirmed {tool: plane_save_project, args: {project: ACME, labels: *merge, confirm: true}}
  - *confirmed
  - *confirmed
  - {tool: plane_list_labels, args: {project: ACME}}
  # ENG has Bug too.
  - &bug {tool: plane_save_project, args: {project: ENG, labels: [{name: bug, merge_into: "a, b"}], confirm: true}}
  - *bug
  - {tool: plane_save_project, args: {project: ACME, labels: [{name: bug, merge_into: defect}], confirm: true}}
  - {tool: plane_save_project, args: {project: ACME, labels: [{name: bug, merge_into: backend}, {name: backend, merge_into: feature}], confirm: true}}
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/labels/${ACME/backend}/", body: {parent: "${ACME/feature}"}}
  - {tool: plane_save_project, args: {project: ACME, labels: [{name: feature, merge_into: bug}], confirm: true}}

kit: catalog/kit.yaml
calls:
  - {tool: plane_add_comment, args: {key: ACME-130, text: "**Fixed**", format: markdown}}
  - {tool: plane_create_issue, args: {project: ACME, title: New, labels: [bug], parent: ACME-120, cycle: current}}
  - tool: plane_update_issue
    args: {key: ACME-124, state: Done, add_labels: [backend], clear: [module], comment: Done., link: "https://example.com"}
  - {tool: plane_update_issue, args: {key: ENG-7, priority: low, assignees: [otto], comment: Yours.}}
  - {tool: plane_update_issues, args: {keys: [ACME-114, ACME-119, ACME-126, ACME-999], priority: low, cycle: Sprint 13}}
  - {tool: plane_create_issues, args: {project: ACME, items: [{title: One, module: Accounts}, {title: Two}]}}
  - {tool: plane_edit_description, args: {key: ACME-133, append: More.}}
  - {tool: plane_link_issue, args: {key: ACME-133, relation: blocking, to: [ACME-119]}}
  - {tool: plane_triage, args: {keys: [ACME-135, ACME-999], decision: accept}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.labels, method: delete, args: {project: ACME, label: bug}, confirm: true}

# What --json prints. These fields are documented in docs/results.md, and scripts depend on them.
json: true
calls:
  - {tool: plane_list_cycles, args: {project: ACME}}
  - {tool: plane_list_modules, args: {project: ACME}}
  - {tool: plane_list_intake, args: {project: ACME}}
  - {tool: plane_update_issues, args: {keys: [ACME-119, ACME-114, ACME-999], priority: low}}
  - {tool: plane_create_issues, args: {project: ACME, items: [{title: One, module: Accounts}, {title: Two}]}}
  - {tool: plane_edit_description, args: {key: ACME-133, append: More.}}
  - {tool: plane_link_issue, args: {key: ACME-133, url: "https://example.com"}}
  - {tool: plane_link_issue, args: {key: ACME-133, relation: blocking, to: [ACME-119]}}
  - {tool: plane_triage, args: {keys: [ACME-135, ACME-999], decision: accept}}
  - {tool: plane_list_my_issues, args: {project: ENG, limit: 1}}
  - {tool: plane_search_issues, args: {project: ACME, labels: [bug], cycle: current, limit: 1}}
  - {tool: plane_search_issues, args: {count_by: project}}
  - {tool: plane_get_issue, args: {key: ACME-120, include: [children]}}

kit: catalog/kit.yaml
calls:
  - {tool: plane_whoami}
  - {tool: plane_list_projects}
  - {tool: plane_list_my_issues}
  - {tool: plane_search_issues, args: {project: ACME, cycle: current, labels: [bug], sort: priority}}
  - {tool: plane_search_issues, args: {count_by: assignee}}
  - tool: plane_get_issue
    args: {key: ACME-120, include: [comments, children, relations, links, attachments, history, cycle]}
  - {tool: plane_get_issue, args: {key: Flaky test}}
  - {tool: plane_get_issue_images, args: {key: ACME-130, inline: true}}
  - {tool: plane_list_comments, args: {key: ACME-130}}
  - {tool: plane_list_states, args: {project: ENG}}
  - {tool: plane_list_labels, args: {project: ENG}}
  - {tool: plane_list_members, args: {project: OLD}}
  - {tool: plane_list_cycles, args: {project: ACME}}
  - {tool: plane_list_modules, args: {project: ACME}}
  - {tool: plane_list_intake, args: {project: ACME}}
  - {tool: plane_resources, args: {query: stickies}}
  - {tool: plane_describe, args: {resource: v1.users, method: me}}
  - tool: plane_read
    args: {resource: v1.workspaces.projects.labels, method: iterate, args: {project: ACME, params: {fields: [name]}}}

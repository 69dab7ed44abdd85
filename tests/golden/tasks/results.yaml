# What --json prints. These fields are documented in docs/results.md, and scripts depend on them.
json: true
calls:
  - {tool: plane_whoami}
  - {tool: plane_list_projects}
  - {tool: plane_list_states, args: {project: ENG}}
  - {tool: plane_list_labels, args: {project: ENG}}
  - {tool: plane_list_members, args: {project: ENG}}
  - {tool: plane_get_issue, args: {key: ACME-133}}
  - tool: plane_get_issue
    args: {key: ACME-130, include: [comments, children, relations, links, attachments, history, cycle]}
  - {tool: plane_get_issue_images, args: {key: ACME-130, attachments: true, inline: true}}
  - {tool: plane_list_comments, args: {key: ACME-130}}
  - {tool: plane_add_comment, args: {key: ACME-133, text: "## Plain"}}
  - {tool: plane_create_issue, args: {project: ACME, title: New, labels: [bug], cycle: current}}
  - tool: plane_update_issue
    args:
      {key: ACME-133, state: Done, add_labels: [bug], description: New., cycle: Sprint 13, comment: Done., link: "https://example.com"}

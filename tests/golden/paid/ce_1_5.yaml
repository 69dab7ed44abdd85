demo: {variants: [ce-1.5]}
calls:
  - {tool: plane_update_issue, args: {key: ACME-121, archived: true}}
  - {tool: plane_update_issue, args: {key: ENG-3, add_assignees: [me]}}
  - {tool: plane_update_issue, args: {key: "<origin>/acme/projects/${ACME}/archives/issues/${ACME-110}", archived: false}}

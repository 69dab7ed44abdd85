demo: {variants: []}
tools: [paid, tasks]
calls:
  - {tool: plane_log_time, args: {key: ACME-130, minutes: 90}}
  - {tool: plane_get_page, args: {project: ACME}}
  - {tool: plane_update_issue, args: {key: ACME-130, type: Bug}}

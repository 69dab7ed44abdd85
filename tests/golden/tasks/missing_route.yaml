demo: {variants: [ce-1.0]}
calls:
  - {tool: plane_get_issue, args: {key: ACME-130}}
  - {tool: plane_get_issue, args: {key: "${ACME-130}"}}
  - {tool: plane_search_issues, args: {project: ACME}}

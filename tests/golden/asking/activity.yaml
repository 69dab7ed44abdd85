calls:
  - {tool: plane_update_issue, args: {key: ACME-116, state: Done, add_labels: [bug], comment: Shipped.}}
  - {tool: plane_activity}
  - {tool: plane_activity, args: {since: 2027-01-01, person: samira@example.com}}
  - {tool: plane_activity, args: {since: 2026-12-01, mentioning: me, project: ACME}}

# A batch that changes the item is a new one, so its comment is posted even if it repeats the last.
- {tool: plane_update_issues, args: {keys: [ACME-116], priority: low, comment: Agreed in triage.}}
- {tool: plane_update_issues, args: {keys: [ACME-116], priority: urgent, comment: Agreed in triage.}}

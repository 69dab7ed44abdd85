# A preview that has been carried out does not stand in the way of the next selection.
- {tool: plane_update_issues, args: {project: ACME, matching: &first SELECT key FROM items WHERE key = 'ACME-116', priority: low}}
- {tool: plane_update_issues, args: {project: ACME, matching: *first, expect: 1, priority: low}}
- {tool: plane_update_issues, args: {project: ACME, matching: SELECT key FROM items WHERE key = 'ACME-130', expect: 1, priority: low}}

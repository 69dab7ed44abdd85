- tool: plane_update_issues
  args: &reassign
    matching: >-
      SELECT key FROM items JOIN assignees USING (key)
      WHERE person = 'jose' AND priority = 'urgent' AND state_group NOT IN ('completed', 'cancelled')
    remove_assignees: [jose]
    add_assignees: [priya]
    comment: José is away this week.
- {tool: plane_update_issues, args: {<<: *reassign, expect: 5}}
# As many items match as before, but not the same.
- {tool: plane_update_issue, args: {key: ACME-123, priority: high}, outside: true}
- {tool: plane_update_issue, args: {key: ACME-116, priority: urgent, assignees: [jose]}, outside: true}
- &write {tool: plane_update_issues, args: {<<: *reassign, expect: 1}}
- *write
- *write
- tool: plane_update_issues
  args: &archive
    project: ACME
    matching: SELECT key FROM items JOIN module_items USING (key) WHERE module = 'Checkout' AND state_group = 'completed'
    archived: true
- {tool: plane_update_issues, args: {<<: *archive, expect: 2}}
- {tool: plane_update_issues, args: {matching: "SELECT key FROM items WHERE key IN ('ACME-116', 'ENG-5')", state: Tood}}
- {tool: plane_update_issues, args: {matching: SELECT title FROM items, priority: low}}
- {tool: plane_update_issues, args: {matching: SELECT key FROM items, keys: [ACME-116], priority: low}}

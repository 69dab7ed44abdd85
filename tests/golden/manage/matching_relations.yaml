# A relation does not change the item at its far end. A query says so, and a write reads the relations again.
calls:
  - &blockers
    tool: plane_query
    args: {project: ACME, sql: SELECT * FROM relations, details: key = 'ACME-122'}
  - {tool: plane_link_issue, args: {key: ACME-121, relation: blocking, to: [ACME-122]}, outside: true}
  - {advance: 10s}
  - *blockers
  - tool: plane_update_issues
    args:
      project: ACME
      matching: SELECT key FROM items WHERE key = 'ACME-122' AND key NOT IN (SELECT key FROM relations)
      priority: low
      expect: 1

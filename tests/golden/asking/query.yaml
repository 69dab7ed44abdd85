# Each public table, and what a mistake gets.
demo: {estimates: true}
calls:
  - {tool: plane_query, args: {sql: "SELECT * FROM items WHERE key = 'acme-130'"}}
  - tool: plane_query
    args:
      sql: >-
        SELECT person, count(*) AS open, sum(estimate) AS points, person = me() AS mine
        FROM items JOIN assignees USING (key) WHERE state_group = 'STARTED' GROUP BY 1 ORDER BY 2 DESC, 1
  - {tool: plane_query, args: {project: ACME, sql: "SELECT *, (SELECT count(*) FROM cycle_items i WHERE i.cycle = c.cycle) AS n FROM cycles c ORDER BY 2"}}
  - {tool: plane_query, args: {sql: "SELECT * FROM module_items LEFT JOIN labels USING (key) ORDER BY 1, 3 LIMIT 4"}}
  - {tool: plane_query, args: {project: 3D, sql: "SELECT * FROM members ORDER BY person"}}
  - {tool: plane_query, args: {details: "key = 'ACME-130'", sql: "SELECT * FROM comments ORDER BY at"}}
  - {tool: plane_query, args: {details: "key = 'ACME-130'", sql: "SELECT * FROM relations LEFT JOIN links USING (key) ORDER BY 2"}}
  - {tool: plane_update_issue, args: {key: ACME-116, state: Done, add_assignees: [jose]}}
  - {tool: plane_query, args: {details: "key = 'ACME-116'", sql: "SELECT person, field, old, new FROM history ORDER BY field"}}
  - &old {tool: plane_query, args: {details: "key = 'ACME-130'", sql: "SELECT count(*) FROM history"}}
  - advance: 6m
  - *old
  - {tool: plane_query, args: {sql: "SELECT median(value), median(nullif(value, 9)) FROM json_each('[1,2,4,9]')"}}
  - {tool: plane_query, args: {sql: "SELECT key FROM items WHERE state = 'In Progres' AND created_by = 'Maya Okafor'"}}
  - {tool: plane_query, args: {sql: "SELECT titel FROM items"}}
  - {tool: plane_query, args: {sql: "SELECT key FROM items WHERE assignee = 'maya'"}}
  - {tool: plane_query, args: {sql: 'SELECT key FROM items WHERE state = "Done"'}}
  - {tool: plane_query, args: {sql: "SELECT * FROM issues"}}
  - {tool: plane_query, args: {sql: "SELECT * FROM links", details: "stat = 1"}}

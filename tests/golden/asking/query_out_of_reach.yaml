# A count of nothing must not pass for the answer when the project is not in the tables.
- {tool: plane_query, args: {sql: "SELECT count(*) FROM items WHERE project = 'PUB'"}}
- {tool: plane_query, args: {sql: "SELECT key FROM items WHERE key LIKE 'old-%' OR key = 'ACME-116'"}}

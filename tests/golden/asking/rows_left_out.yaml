# Rows that do not fit the reply are counted.
tool: plane_query
args: {sql: "SELECT 'short' AS text UNION ALL SELECT hex(zeroblob(50000)) UNION ALL SELECT 'last'"}

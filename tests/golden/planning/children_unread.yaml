# Sub-items that cannot be read again are not shown as they were.
replies:
  - {path: "*/projects/${ACME}/work-items/", skip: 1, status: 500}
calls:
  - {tool: plane_query, args: {project: ACME, sql: SELECT count(*) FROM items}}
  - advance: 1h
  - {tool: plane_get_issue, args: {key: ACME-120, include: [children]}}

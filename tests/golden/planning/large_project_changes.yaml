# A project too large to read again: edits, a new item and a deletion are merged into the kept rows.
demo: {items: 300}
requests: all
calls:
  - &count {tool: plane_search_issues, args: {project: BIG, count_by: priority}}
  - advance: 1m
  - {request: "PATCH /api/v1/workspaces/acme/projects/${BIG}/work-items/${BIG-7}/", body: {name: Zebra crossing, priority: urgent}}
  - {request: "POST /api/v1/workspaces/acme/projects/${BIG}/work-items/", body: {name: Zebra stripes, priority: urgent}}
  - *count
  - &zebras {tool: plane_search_issues, args: {project: BIG, query: zebra}}
  - advance: 1m
  - {request: "DELETE /api/v1/workspaces/acme/projects/${BIG}/work-items/${BIG-7}/"}
  - *zebras
  - advance: 2d
  - *count

# A row is removed after the first page, so the second skips one. The list is read again.
requests: all
demo: {page_size: 4}
replies:
  - path: "*/states/"
    query: {cursor: "*"}
    times: 1
    body: {results: [], total_count: 4, next_cursor: "4:2:0", next_page_results: false}
  - path: "*/labels/"
    query: {cursor: "*"}
    body: {results: [], total_count: 4, next_cursor: "4:2:0", next_page_results: false}
calls:
  - {tool: plane_list_states, args: {project: ACME}}
  - {tool: plane_list_labels, args: {project: ENG}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.labels, method: iterate, args: {project: ENG}}}

requests: all
replies:
  - path: "*/labels/"
    body: {results: [{id: a, name: first}], total_count: 2, next_cursor: "1:1:0", next_page_results: true}
calls:
  - {tool: plane_list_labels, args: {project: ACME}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.labels, method: iterate, args: {project: ACME}}}

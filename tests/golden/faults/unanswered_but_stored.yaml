# Each write is stored, and then the connection drops or a gateway gives up.
replies:
  - {method: POST, path: "*/links/", status: 504, text: <h1>Gateway Timeout</h1>, handled: true}
  - {method: POST, fault: drop_after}
  - {method: PATCH, fault: drop_after}
  - {method: DELETE, fault: drop_after}
calls:
  - {tool: plane_create_issue, args: {project: ACME, title: Only once, description: "One\nTwo", labels: [bug]}}
  - {tool: plane_add_comment, args: {key: ACME-138, text: Only once}}
  - {tool: plane_link_issue, args: {key: ACME-138, url: "https://example.com/pull/1"}}
  - {tool: plane_link_issue, args: {key: ACME-138, relation: blocking, to: [ACME-131]}}
  - {tool: plane_update_issue, args: {key: ACME-138, priority: high, description: Three}}
  - {tool: plane_get_issue, args: {key: ACME-138, include: [comments, links, relations]}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.workItems, method: delete, args: {project: ACME, workItem: ACME-138}, confirm: true}
  - {tool: plane_search_issues, args: {project: ACME, query: Only once}}

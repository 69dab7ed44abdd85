replies:
  - {path: "*/projects/", times: 1, text: <html><body>Sign in</body></html>}
  - {path: "*/projects/", times: 1, status: 302, headers: {location: "http://127.0.0.1:1/login?next=secret"}}
  - {path: "*/projects/", times: 1, status: 403, text: <html><body>Blocked</body></html>}
  - {path: "*/projects/", times: 1, body: {status: ok}}
  - {method: DELETE, text: <html><body>Sign in</body></html>}
  - {method: POST, status: 200}
  - {method: PATCH, body: {status: ok}}
calls:
  - {tool: plane_list_projects}
  - {tool: plane_list_projects}
  - {tool: plane_list_projects}
  - {tool: plane_list_projects}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.workItems, method: delete, args: {project: ACME, workItem: ACME-131}, confirm: true}
  - {tool: plane_add_comment, args: {key: ACME-131, text: Swallowed}}
  - {tool: plane_edit_description, args: {key: ACME-131, append: Swallowed}}

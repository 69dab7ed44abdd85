# No write arrives. None is sent twice, and none is reported as done.
replies:
  - {method: POST, status: 502, text: <h1>Bad Gateway</h1>}
  - {method: PATCH, status: 500, body: {error: Something went wrong}}
  - {method: DELETE, status: 503, text: <h1>Unavailable</h1>}
calls:
  - {tool: plane_create_issue, args: {project: ENG, title: Flaky test}}
  - {tool: plane_add_comment, args: {key: ACME-130, text: Lost}}
  - {tool: plane_link_issue, args: {key: ACME-130, url: "https://example.com/pull/1"}}
  - {tool: plane_update_issue, args: {key: ACME-130, title: Lost}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.workItems, method: delete, args: {project: ACME, workItem: ACME-131}, confirm: true}

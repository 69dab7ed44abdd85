# The look for the write fails too, or there is no route to look with.
replies:
  - {method: POST, status: 504, text: <h1>Gateway Timeout</h1>, handled: true}
  - {method: GET, path: "*/comments/", status: 500, body: {error: Something went wrong}}
calls:
  - {tool: plane_add_comment, args: {key: ACME-130, text: Perhaps}}
  - {tool: plane_call, args: {resource: v1.workspaces.projects, method: archive, args: {project: 3D}}}

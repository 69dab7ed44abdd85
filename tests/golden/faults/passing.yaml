# A read is tried three times, a 500 once, and a download like any read.
requests: all
replies:
  - {path: "*/projects/", times: 1, status: 502, text: <h1>Bad Gateway</h1>}
  - {path: "*/projects/", times: 1, fault: drop}
  - {path: "*/states/", status: 503, text: <h1>Unavailable</h1>}
  - {path: "*/labels/", times: 1, status: 500, body: {error: Something went wrong}}
calls:
  - {tool: plane_list_projects}
  - {tool: plane_list_states, args: {project: 3D}}
  - {tool: plane_list_labels, args: {project: 3D}}
  - {tool: plane_list_labels, args: {project: 3D}}

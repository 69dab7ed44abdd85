replies:
  - {method: POST, path: "*/labels/", skip: 1, times: 1, status: 400, body: {error: Not today}}
calls:
  - &save {tool: plane_save_project, args: {project: WEB, create: true, members: [{person: jose}], labels: [{name: a}, {name: b}, {name: c}]}}
  - *save

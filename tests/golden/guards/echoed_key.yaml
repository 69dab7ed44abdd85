replies:
  - {status: 400, body: {detail: "Bad header X-Api-Key: demo-admin-key"}}
tool: plane_list_projects

tools: [api, plane_whoami]
calls:
  - {tool: plane_list_projects}
  - {tool: plane_list_project}
  - {tool: plane_whoami}

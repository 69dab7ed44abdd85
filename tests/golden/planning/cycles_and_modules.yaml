replies:
  - {path: "*/modules/${ENG/Reliability}/module-issues/", status: 500}
calls:
  - {tool: plane_list_cycles, args: {project: ACME}}
  - {tool: plane_list_modules, args: {project: ACME}}
  - {tool: plane_list_cycles, args: {project: 3D}}
  - {tool: plane_list_modules, args: {project: 3D}}
  - {tool: plane_list_modules, args: {project: ENG}}
  - {tool: plane_list_cycles, args: {project: PUB}}

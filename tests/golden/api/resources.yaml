demo: {v2: true}
calls:
  - {tool: plane_resources, args: {query: cycle work items}}
  - {tool: plane_resources, args: {query: webhook}}
  - {tool: plane_resources, args: {query: xyzzy}}
  - {tool: plane_resources, args: {api: v1}}
  - {tool: plane_resources}

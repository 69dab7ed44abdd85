# Community Edition: the best match can be called as it is, and what is missing is said at once.
requests: all
calls:
  - &describe {tool: plane_describe, args: {resource: v1.workspaces.projects.worklogs, method: summary}}
  - {tool: plane_resources, args: {query: add a person to a project xyzzy}}
  - {tool: plane_resources, args: {query: release tag}}
  - {tool: plane_resources, args: {query: delete a relation}}
  - {tool: plane_resources, args: {query: projects lite}}
  - {tool: plane_resources, args: {query: archive an item}}
  - {tool: plane_resources, args: {query: cycle, api: v2}}
  - *describe
  - {tool: plane_describe, args: {resource: workspaces.projects.worklogs, method: summary}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.pages, method: retrieve, args: {project: ACME, page: Plan}}}
demo: {variants: []}

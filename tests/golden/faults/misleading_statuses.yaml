# Plane answers 403 to the first six, and 404 for an archived item.
- {tool: plane_list_projects, key: nobody}
- {tool: plane_list_projects, args: {slug: acne}}
- {tool: plane_get_issue, args: {key: ACME-130, slug: acne}}
- {tool: plane_get_issue, args: {key: ACEM-130}}
- {tool: plane_get_issue, args: {key: PUB-1}}
- {tool: plane_update_issue, args: {key: ENG-1, priority: low}, key: gita}
- {tool: plane_get_issue, args: {key: ACME-110}}
- tool: plane_read
  args: {resource: v1.workspaces.projects.workItems, method: retrieve, args: {project: ACME, workItem: d3bddee3-44cb-4351-929c-1b4369b8628e}}
- {tool: plane_list_projects, key: ""}

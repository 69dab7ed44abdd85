# ACME-130 relates to ENG-7, which is hidden, and is given a relation to 3D-1, which is not.
# Some editions list relations as ids, and API v2 always does.
projects: [ACME, 3D]
demo: {variants: [bare-relations, paid], v2: true}
replies:
  - {path: "/api/v2/*/dependencies/", body: &ids {blocking: ["${ENG-7}", "${3D-1}"], blocked_by: ["${ACME-128}"]}}
  - {path: "/api/v2/*/relations/", body: *ids}
  - {path: "/api/v1/*/dependencies/", body: *ids}
  - {path: "/api/v1/*/work-item-relations/", body: *ids}
  - {path: "*/work-items/${ACME-131}/relations/", body: {blocking: ["${ENG-8}"]}}
  - {path: "*/work-items/${ENG-8}/", status: 500}
calls:
  - {tool: plane_link_issue, args: {key: ACME-130, relation: blocking, to: [3D-1]}}
  - tool: plane_read
    args: &read {resource: v1.workspaces.projects.workItems.relations, method: list, args: {workItem: ACME-130}}
  - {tool: plane_read, args: {<<: *read, resource: v1.workspaces.projects.workItems.dependencies}}
  - {tool: plane_read, args: {<<: *read, resource: v1.workspaces.projects.workItems.customRelations}}
  - {tool: plane_read, args: {<<: *read, resource: workspaces.projects.workItems.dependencies}}
  - {tool: plane_call, args: {<<: *read, resource: workspaces.projects.workItems.relations}}
  - {tool: plane_get_issue, args: {key: ACME-130, include: [relations], offset: 100000}}
  - {tool: plane_query, args: {sql: SELECT * FROM relations, details: key = 'ACME-130'}}
  # An id that cannot be placed is not shown either.
  - {tool: plane_read, args: {<<: *read, args: {workItem: ACME-131}}}

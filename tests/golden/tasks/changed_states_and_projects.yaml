# Changing a state touches none of the 300 kept items.
demo: {items: 300}
calls:
  - &unstarted {tool: plane_search_issues, args: {project: BIG, state_groups: [unstarted], count_by: state}}
  - tool: plane_call
    args: {resource: v1.workspaces.projects.states, method: update, args: {project: BIG, state: Todo, data: {group: started}}}
  - *unstarted
  # The rows that are read again have the new name, and the others the old one.
  - {request: "PATCH /api/v1/workspaces/acme/projects/${BIG}/states/${BIG/Backlog}/", body: {name: Later}}
  - {tool: plane_search_issues, args: {project: BIG, count_by: state}}
  - &everywhere {tool: plane_search_issues, args: {query: zeppelin}}
  - {request: POST /api/v1/workspaces/acme/projects/, body: {identifier: NEW, name: Airships}}
  - {tool: plane_create_issue, args: {project: NEW, title: Moor the zeppelin}, outside: true}
  - *everywhere

# ACME-130 relates to ENG-7, which also shows in its history. ACME-131 is given a parent in ENG.
projects: [ACME]
replies:
  - path: "*/work-items/ACME-131/"
    body:
      {id: "${ACME-131}", sequence_id: 131, name: Child, priority: none, assignees: [], labels: [],
       state: {name: Todo, group: unstarted}, start_date: null, target_date: null, completed_at: null,
       created_at: "2027-01-01T00:00:00Z", updated_at: "2027-01-01T00:00:00Z", description_html: <p></p>,
       project: {id: "${ACME}", identifier: ACME, timezone: UTC},
       parent: {id: "${ENG-7}", sequence_id: 7, project_id: "${ENG}"}}
  - path: "*/activities/"
    body:
      - {id: a, verb: updated, field: relates_to, old_value: "", new_value: ENG-7, actor: null, created_at: "2027-01-01T00:00:00Z"}
      - {id: b, verb: updated, field: blocked_by, old_value: "", new_value: ACME-128, actor: null, created_at: "2027-01-02T00:00:00Z"}
calls:
  - {tool: plane_get_issue, args: {key: ACME-130, include: [relations, history], offset: 100000}}
  - {tool: plane_get_issue, args: {key: ACME-131}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.workItems.relations, method: list, args: {project: ACME, workItem: ACME-130}}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects.workItems.activities, method: iterate, args: {project: ACME, workItem: ACME-130}}}
  - {tool: plane_link_issue, args: {key: ACME-132, relation: blocking, to: [ENG-1]}}
  - {tool: plane_update_issue, args: {key: ACME-132, parent: ENG-1}}

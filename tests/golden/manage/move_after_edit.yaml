# An original that was reopened and edited is not cancelled in favour of its older copy.
- {tool: plane_create_issue, args: {project: ACME, title: Misfiled, description: Old, labels: [bug]}, outside: true}
- {tool: plane_move_issue, args: {key: ACME-138, project: ENG}, outside: true}
- {tool: plane_update_issue, args: {key: ACME-138, state: Backlog, description: New, priority: high}, outside: true}
- &move {tool: plane_move_issue, args: {key: ACME-138, project: ENG}}
- {tool: plane_update_issue, args: {key: ENG-11, description: New, priority: high}, outside: true}
- *move

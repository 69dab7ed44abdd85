- {tool: plane_create_issue, args: {project: ACME, title: Misfiled, description: Old}, outside: true}
- {tool: plane_move_issue, args: {key: ACME-138, project: ENG}, outside: true}
# The cancelled original is not copied to a third project, and its edits are not claimed to be in the copy.
- {tool: plane_move_issue, args: {key: ACME-138, project: 3D}}
- {tool: plane_update_issue, args: {key: ACME-138, priority: high}, outside: true}
- &move {tool: plane_move_issue, args: {key: ACME-138, project: ENG}}
# The only open one of the two is not cancelled.
- {tool: plane_update_issue, args: {key: ACME-138, state: Backlog, priority: none}, outside: true}
- {tool: plane_update_issue, args: {key: ENG-11, state: Cancelled}, outside: true}
- *move
- {tool: plane_update_issue, args: {key: ENG-11, archived: true}, outside: true}
- *move

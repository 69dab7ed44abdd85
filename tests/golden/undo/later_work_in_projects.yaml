- tool: plane_save_project
  args:
    project: ACME
    labels: [{name: used}, {name: spare}]
    modules: [{name: Used}]
    cycles: [{name: Used}]
    states: [{name: Used, group: started}]
- tool: plane_update_issue
  args: {key: ACME-116, labels: [used], module: Used, cycle: Used, state: Used}
  key: priya
  outside: true
- {tool: plane_undo, args: {id: last}}
- {tool: plane_undo, args: {id: last, confirm: true}}
# What the same call put in a project is no reason to keep it.
- {tool: plane_save_project, args: {create: true, project: NEW, name: New, labels: [{name: bug}], modules: [{name: Core}]}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_undo, args: {id: last, confirm: true}}
- {tool: plane_save_project, args: {create: true, project: BUSY, name: Busy}}
- {tool: plane_create_issue, args: {project: BUSY, title: First}, outside: true}
- {tool: plane_undo, args: {id: last, confirm: true}}
# BUSY had modules off. Switching them off again would hide the module that stays.
- {tool: plane_save_project, args: {project: BUSY, modules: [{name: Used}]}}
- {tool: plane_update_issue, args: {key: BUSY-1, module: Used}, outside: true}
- {tool: plane_undo, args: {id: last}}

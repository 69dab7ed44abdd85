# An item's parent is an item, though a comment has a parent too.
- {tool: plane_add_comment, args: {key: ENG-2, text: ENG-1}, outside: true}
- tool: plane_call
  args: {resource: v1.workspaces.projects.workItems, method: update, args: {workItem: ENG-2, data: {parent: ENG-1}}}
  dry_run: true
# Plane answers 200 though it leaves out an item of another project.
- tool: plane_call
  args: {resource: v1.workspaces.projects.modules.workItems, method: add,
         args: {project: ACME, module: Checkout, workItemIds: [ACME-116, ENG-1]}}

- tool: plane_read
  args: {resource: v1.workspaces.projects.workItems, method: retrieve, args: {project: eng, workItem: eng-2, params: {fields: [name]}}}
- tool: plane_read
  args: {resource: v1.workspaces.projects.states, method: retrieve, args: {project: ENG, state: done, params: {fields: [name]}}}
- tool: plane_read
  args: {resource: v1.workspaces.projects.cycles, method: retrieve, args: {project: ACME, cycle: current, params: {fields: [name]}}}
- tool: plane_read
  args: {resource: v1.workspaces.projects.modules, method: retrieve, args: {project: ACME, module: Checkout, params: {fields: [name]}}}
- tool: plane_read
  args: {resource: v1.workspaces.workItems, method: retrieveByIdentifier, args: {identifier: eng-2, params: {fields: [name]}}}
- tool: plane_read
  args: {resource: v1.workspaces.projects.intakes, method: retrieve, args: {project: ACME, intake: ACME-135, params: {fields: [status]}}}
- {tool: plane_read, args: {resource: v1.workspaces.projects.cycles, method: retrieve, args: {project: ACME, cycle: none}}}
- {tool: plane_read, args: {resource: v1.workspaces.projects.labels, method: retrieve, args: {project: ENG, label: BUG}}}
- tool: plane_call
  args: {resource: v1.workspaces.projects.workItems.comments, method: create,
         args: {project: ENG, workItem: ACME-130, data: {comment_html: x}}}
- {tool: plane_call, args: {resource: v1.workspaces.projects.labels, method: delete, args: {project: ENG, label: infra}, confirm: true}}
- {tool: plane_list_labels, args: {project: ENG}}

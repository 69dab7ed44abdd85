# A dropdown takes its options by name, and a text field takes any text.
demo: {variants: [paid]}
calls:
  - {request: "POST /api/v1/workspaces/acme/projects/${ACME}/work-item-types/", body: {name: Bug}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItemTypes.properties
      method: create
      args:
        project: ACME
        type: Bug
        data: {display_name: Severity, property_type: OPTION, options: [{name: Major}, {name: Minor}]}
    outside: true
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItemTypes.properties
      method: create
      args: {project: ACME, type: Bug, data: {display_name: Browser, property_type: TEXT}}
    outside: true
  - {tool: plane_update_issue, args: {key: ACME-116, type: Bug}, outside: true}
  - tool: plane_call
    args: &set
      resource: v1.workspaces.projects.workItems.propertyValues
      method: create
      args: {workItem: ACME-116, property: Severity, data: {value: Huge}}
  - {tool: plane_call, args: {<<: *set, args: {workItem: ACME-116, property: Severity, data: {value: minor}}}}
  - {tool: plane_call, args: {<<: *set, args: {workItem: ACME-116, property: Browser, data: {value: Minor}}}}
  - {tool: plane_get_issue, args: {key: ACME-116}}

# On a paid edition, each job takes a search and a call.
demo: {variants: [paid]}
calls:
  - {request: "POST /api/v1/workspaces/acme/projects/${ACME}/work-item-types/", body: {name: Bug}}
  - {request: POST /api/v1/workspaces/acme/customers/, body: {name: Globex}}
  - tool: plane_call
    args: {resource: v1.workspaces.customers.requests, method: create, args: {customer: Globex, data: {name: Export to CSV}}}
    outside: true
  - {tool: plane_resources, args: {query: add a dropdown property to a type}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItemTypes.properties
      method: create
      args:
        project: ACME
        type: bug
        data: {display_name: Severity, property_type: OPTION, options: [{name: Major}, {name: Minor}]}
  - {tool: plane_resources, args: {query: "link a customer's request to an item"}}
  - tool: plane_call
    args:
      resource: v1.workspaces.customers.workItems
      method: add
      args: {customer: Globex, data: {issue_ids: [ACME-122]}, params: {customer_request_id: Export to CSV}}
  - {tool: plane_resources, args: {query: log time on an item}}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.worklogs
      method: create
      args: {workItem: Export orders as CSV, data: {duration: 90}}
  - {tool: plane_read, args: {resource: v1.workspaces.customers, method: retrieve, args: {customer: Initech}}}

demo: {variants: [paid]}
calls:
  - {request: "POST /api/v1/workspaces/acme/projects/${3D}/work-item-types/", body: {name: Bug}}
  - {request: "POST /api/v1/workspaces/acme/projects/${3D}/work-item-types/", body: {name: Story}}
  - request: &properties POST /api/v1/workspaces/acme/projects/${3D}/work-item-types/${/1}/work-item-properties/
    body: {display_name: Browsers, property_type: OPTION, is_multi: true, options: [{name: Firefox}, {name: Safari}]}
  - {request: *properties, body: {display_name: Tester, property_type: RELATION, relation_type: USER}}
  - {request: *properties, body: {display_name: Regression, property_type: BOOLEAN}}
  - {request: *properties, body: {display_name: Unset, property_type: DECIMAL}}
  - request: POST /api/v1/workspaces/acme/projects/${3D}/work-items/${3D-2}/work-item-properties/${/3}/values/
    body: {value: ["${options/1}", "${options/2}"]}
  - request: POST /api/v1/workspaces/acme/projects/${3D}/work-items/${3D-2}/work-item-properties/${/4}/values/
    body: {value: "${priya}"}
  - tool: plane_call
    args:
      resource: v1.workspaces.projects.workItems.propertyValues
      method: create
      args: {workItem: 3D-2, property: regression, data: {value: false}}
  - {tool: plane_create_issue, args: {project: 3D, title: Rotate a model, type: story}}
  - {tool: plane_update_issue, args: {key: 3D-2, type: bug}}
  - {tool: plane_get_issue, args: {key: 3D-2}}
  - {tool: plane_update_issues, args: {keys: [3D-1, 3D-2, 3D-4], type: Story}}
  - {tool: plane_update_issue, args: {key: 3D-2, type: Epic}}

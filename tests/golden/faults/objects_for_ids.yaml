# Nothing here asks to expand assignees or labels.
replies:
  - method: GET
    path: "*/projects/${3D}/work-items/"
    body:
      total_count: 1
      results:
        - &item
          {id: "${3D-2}", sequence_id: 2, name: Load models, description_html: <p></p>, priority: low, project: {id: "${3D}", identifier: 3D},
           state: {id: "${3D/Todo}", name: Todo, group: unstarted}, assignees: [{id: "${maya}", display_name: maya}],
           labels: [{id: "${3D/rendering}", name: rendering}], parent: {}, start_date: null, target_date: null, completed_at: null,
           estimate_point: null, created_at: "2026-12-04T14:20:00Z", updated_at: "2026-12-04T14:20:00Z"}
  - {path: "*/work-items/3D-2/", body: *item}
  - {method: PATCH, path: "*/work-items/${3D-2}/", body: {<<: *item, labels: [], assignees: [{id: "${maya}"}, {id: "${jose}"}]}}
calls:
  - {tool: plane_list_my_issues, args: {project: 3D}}
  - {tool: plane_update_issue, args: {key: 3D-2, add_assignees: [jose], remove_labels: [rendering]}}

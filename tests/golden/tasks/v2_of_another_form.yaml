# The first reply is well formed, and shows its own title. After each of the others the answer comes from v1.
demo: {v2: true}
replies:
  - <<: &v2 {path: /api/v2/workspaces/acme/work-items/, times: 1}
    body:
      <<: &page {next: null, previous: null, pagination: {style: offset}}
      data:
        - &row
          {id: "${3D-2}", sequence_id: 2, name: From v2, project_id: "${3D}", state_id: "${3D/Todo}", priority: low,
           state: {id: "${3D/Todo}", name: Todo, group: unstarted}, assignee_ids: ["${maya}"], label_ids: [], parent_id: null,
           target_date: null, created_at: "2026-12-04T14:20:00Z", is_draft: false, archived_at: null}
  - {<<: *v2, status: 404, body: {error: Page not found.}}
  - {<<: *v2, text: "<html>Sign in</html>"}
  - {<<: *v2, body: {results: 7}}
  - {<<: *v2, body: [text]}
  - {<<: *v2, body: {<<: *page, data: [text]}}
  - {<<: *v2, body: {<<: *page, data: [{id: x}]}}
  - {<<: *v2, body: {<<: *page, data: [*row, {id: x}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, state: "${3D/Todo}"}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, state: {id: x}}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, assignee_ids: null}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, assignee_ids: [{id: "${maya}"}]}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, project_id: {id: "${3D}"}}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, target_date: 7}]}}
  - {<<: *v2, body: {<<: *page, data: [{<<: *row, priority: 2}]}}
calls:
  - &mine {tool: plane_list_my_issues, args: {project: 3D}}
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine
  - *mine

demo: {items: 60}
replies:
  - {method: POST, path: "*/comments/", skip: 2, status: 429, headers: {retry-after: 60}}
tool: plane_update_issues
args:
  project: BIG
  matching: SELECT key FROM items ORDER BY created_at
  expect: 60
  start_date: 2026-01-01
  comment: Started.

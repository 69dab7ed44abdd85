replies:
  - {path: "*/projects/${ENG}/work-items/", status: 500}
tool: plane_update_issues
args: {matching: SELECT key FROM items WHERE key = 'ACME-116', expect: 1, priority: low}

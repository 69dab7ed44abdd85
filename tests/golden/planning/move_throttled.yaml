# Items that were changed, but not yet moved, have to be sent again.
replies:
  - {method: POST, path: "*/module-issues/", status: 429, headers: {retry-after: 1}}
tool: plane_update_issues
args: {keys: [ACME-119, ACME-126], state: Done, module: Accounts}

replies:
  - {method: POST, path: "*/cycle-issues/", times: 1, status: 400, body: {error: Cycles are locked}}
  - {method: POST, path: "*/module-issues/", times: 1, body: []}
  - {method: POST, path: "*/links/", times: 1, status: 400, body: {url: [Enter a valid URL.]}}
  - {method: POST, path: "*/comments/", times: 1, status: 403, body: {detail: You do not have permission to perform this action.}}
  - {method: DELETE, path: "*/module-issues/*", skip: 1, times: 1, status: 400, body: {error: Modules are locked}}
calls:
  # Each try gets one write further, and repeats none.
  - &close
    tool: plane_update_issue
    args: {key: ACME-119, state: Done, cycle: current, module: Accounts, link: "https://example.com/pull/7", comment: Fixed.}
  - *close
  - *close
  - *close
  - {tool: plane_update_issue, args: {key: ACME-124, priority: low, clear: [cycle, module]}}

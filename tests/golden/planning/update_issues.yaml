- tool: plane_update_issues
  args: &sweep {keys: [ACME-119, ACME-126, acme-114, ENG-9, ACME-999, OLD-1, Flaky test], priority: high, add_assignees: [me]}
- {tool: plane_update_issues, args: *sweep}
# One item under four names.
- tool: plane_update_issues
  args: {keys: [ACME-116, acme-116, Add a dark theme, "<origin>/acme/browse/ACME-116/"], remove_labels: [frontend], module: Accounts}
- {tool: plane_update_issues, args: {keys: [ACME-120, ACME-121, ACME-130, ACME-125, ENG-2], parent: ACME-130}}
- {tool: plane_update_issues, args: {keys: [ACME-123, ACME-129, ACME-116], start_date: 2027-01-12}}
- {tool: plane_update_issues, args: {keys: [ACME-124, ACME-131, ACME-114], clear: [parent, cycle, module], target_date: null}}
- {tool: plane_update_issues, args: {keys: [ACME-124, ACME-131], state: Doing}}

# The one request that would move the updated items must not hold back the report for a minute.
replies:
  - {method: PATCH, skip: 2, status: 429, headers: {retry-after: 60}}
tool: plane_update_issues
args: {keys: [ACME-119, ACME-126, ACME-133], priority: urgent, module: Accounts}

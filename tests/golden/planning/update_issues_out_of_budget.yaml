demo: {rate_limit: {requests: 6, seconds: 600}}
calls:
  - {tool: plane_update_issues, args: {keys: [ACME-111, ACME-112, ACME-113, ACME-114, ACME-115, ACME-116], priority: urgent}}
  - tool: plane_create_issues
    args: {project: ACME, items: [{title: A}, {title: B}, {title: C}, {title: D}]}
    key: jose
  # An item that was changed, but not yet moved, has to be sent again too.
  - {tool: plane_update_issues, args: {keys: [ACME-119, ACME-126, ACME-133], state: Done, module: Accounts}, key: priya}

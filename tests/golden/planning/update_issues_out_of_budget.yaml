demo: {rate_limit: {requests: 6, seconds: 600}}
calls:
  - {tool: plane_update_issues, args: {keys: [ACME-111, ACME-112, ACME-113, ACME-114, ACME-115, ACME-116], priority: urgent}}
  - tool: plane_create_issues
    args: {project: ACME, items: [{title: A}, {title: B}, {title: C}, {title: D}]}
    key: jose

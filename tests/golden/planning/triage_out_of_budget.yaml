# Requests that the rate limit leaves no room for are not called failed.
replies:
  - {method: PATCH, path: "*/intake-issues/*", status: 429, headers: {retry-after: 600}}
tool: plane_triage
args: {keys: [ACME-135, ACME-136], decision: decline}

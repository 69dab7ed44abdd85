# A count that lacks a project says so, unless the kit does.
replies:
  - {method: GET, path: "*/${ENG}/work-items/", status: 403, body: {detail: Not now}, times: 99}
kit: |
  tools:
    careless:
      description: T.
      steps: {found: {use: search}}
      output: "{{ found.rows | length }} items"
    careful:
      description: T.
      steps: {found: {use: search}}
      output: "{{ found.rows | length }} items, and {{ found.gaps | length }} unread"
calls:
  - {tool: careless}
  - {tool: careful}

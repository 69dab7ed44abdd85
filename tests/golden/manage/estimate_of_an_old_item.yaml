# An estimate that none of the latest items has is looked for in all of them.
demo: {estimates: true, page_size: 5}
calls:
  - {tool: plane_create_issues, args: {project: ACME, items: [{title: A}, {title: B}, {title: C}, {title: D}, {title: E}]}, outside: true}
  - {tool: plane_update_issue, args: {key: ACME-138, estimate: "8"}}
  - {tool: plane_update_issue, args: {key: ACME-138, estimate: "3"}}

demo: {estimates: true}
calls:
  - {tool: plane_create_issue, args: {project: ACME, title: Sized, estimate: 3}}
  - {tool: plane_update_issue, args: {key: ACME-131, estimate: "1"}}
  - {tool: plane_get_issue, args: {key: ACME-131, include: [modules]}}
  - {tool: plane_update_issues, args: {keys: [ACME-116, ACME-130, ACME-131], estimate: "3"}}
  - {tool: plane_update_issue, args: {key: ACME-131, clear: [estimate]}}
  - {tool: plane_update_issue, args: {key: ACME-131, estimate: "5"}}
  - {tool: plane_update_issue, args: {key: ENG-5, estimate: "5"}}

# Nothing is deleted without a name, or on an old count of the items that use it.
replies:
  - {path: "*/projects/${ACME}/work-items/", skip: 1, status: 500}
calls:
  - {tool: plane_delete, args: {project: ACME, cycle: none, confirm: true}}
  - {tool: plane_delete, args: {project: ACME, label: bug}}
  - advance: 1h
  - {tool: plane_delete, args: {project: ACME, label: bug, confirm: true}}

kit: old.kit.yaml
replies:
  - {path: "*/projects/${ENG}/work-items/", status: 500}
calls:
  - {tool: plane_our_list, args: {project: ACME}}
  - {tool: plane_our_list}
  - {tool: plane_our_batch}
  - {tool: plane_our_create}
  - {tool: plane_our_issues, args: {project: ACME}}

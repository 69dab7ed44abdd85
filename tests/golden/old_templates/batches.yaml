kit: old.kit.yaml
replies:
  - {method: POST, path: "*/projects/${ACME}/work-items/", skip: 2, status: 403}
  - {method: POST, path: "*/module-issues/", status: 403}
  - {method: PATCH, path: "*/projects/${ENG}/work-items/*", status: 403}
calls:
  - {tool: plane_update_issues, args: {keys: [ACME-116, ACME-130, ENG-2, ENG-3, ACME-999], priority: low}}
  - {tool: plane_update_issues, args: {keys: [ACME-116], priority: high, module: Checkout}}
  - {tool: plane_update_issues, args: {keys: [ACME-116], priority: high}}
  - tool: plane_update_issues
    args: {project: ACME, matching: "SELECT key FROM items WHERE priority = 'urgent'", priority: low}
  - tool: plane_create_issues
    args:
      project: ACME
      items:
        - {title: First, labels: [bug], cycle: current}
        - {title: Second, parent: First, assignees: [], module: Checkout}
        - {title: Third}
  - {tool: plane_triage, args: {keys: [ACME-135, ACME-999], decision: accept}}
  - {tool: plane_triage, args: {keys: [ACME-135], decision: accept}}

demo: {variants: [intake-status-route]}
calls:
  - {tool: plane_triage, args: {keys: [ACME-135], decision: accept}}
  # Maya is no admin of 3D.
  - {tool: plane_triage, args: {keys: [3D-3], decision: accept}}

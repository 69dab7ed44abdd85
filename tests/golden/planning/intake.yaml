- {tool: plane_list_intake, args: {project: ACME}}
- {tool: plane_list_intake, args: {project: ENG}}
- {tool: plane_triage, args: {keys: [acme-135, Let me pay by bank transfer], decision: accept}}
- {tool: plane_get_issue, args: {key: ACME-135}}
- {tool: plane_triage, args: {keys: [The size chart is hard to read, ACME-137, ACME-135, ACME-130], decision: decline}}
- {tool: plane_list_intake, args: {project: ACME}}
# Maya is only a member of 3D.
- {tool: plane_triage, args: {keys: [3D-3], decision: accept}}
- {tool: plane_list_intake, args: {project: 3D}}
- {tool: plane_triage, args: {keys: [3D-3], decision: accept}, key: jose}

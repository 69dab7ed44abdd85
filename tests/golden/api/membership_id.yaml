# No list gives a membership's id, so a person's id in its place would only get a misleading 404.
tool: plane_call
args: {resource: v1.workspaces.projects.members, method: delete, args: {project: ACME, member: sam}, confirm: true}

# The allow-list's own request is refused first, and the error still names the workspace.
projects: [ACME]
workspace: acne
tool: plane_get_issue
args: {key: ACME-130}

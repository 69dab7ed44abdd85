demo: {variants: [ce-1.4]}
tool: plane_get_issue
args: {key: ACME-120, include: [children]}

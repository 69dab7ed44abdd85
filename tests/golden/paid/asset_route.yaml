demo: {variants: [asset-route]}
tool: plane_get_issue_images
args: {key: ACME-130, attachments: true}

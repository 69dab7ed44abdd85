# An image whose upload never finished is not called an external one.
- request: PATCH /api/v1/workspaces/acme/projects/${ACME}/work-items/${ACME-116}/
  body: {description_html: <image-component></image-component>}
- {tool: plane_get_issue_images, args: {key: ACME-116}}

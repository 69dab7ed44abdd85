# A page shows whom it mentions by name.
demo: {variants: [paid]}
tools: [paid]
calls:
  - request: POST /api/v1/workspaces/acme/projects/${ACME}/pages/
    body:
      name: Rota
      description_html: <p>Ask <mention-component entity_identifier="${priya}" entity_name="user_mention"></mention-component>.</p>
  - {tool: plane_get_page, args: {project: ACME, page: Rota}}

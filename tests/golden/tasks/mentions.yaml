# Noor is in the workspace, and not in ENG.
- request: PATCH /api/v1/workspaces/acme/projects/${ENG}/work-items/${ENG-5}/
  body:
    description_html: >-
      <p>Ask <mention-component entity_identifier="${samuel}" entity_name="user_mention"></mention-component> or
      <mention-component entity_identifier="${noor}" entity_name="user_mention"></mention-component> today.</p>
- {tool: plane_get_issue, args: {key: ENG-5}}
- {tool: plane_edit_description, args: {key: ENG-5, find: today, replace: tomorrow}}

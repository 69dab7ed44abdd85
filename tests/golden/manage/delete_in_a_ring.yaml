# In a ring of parents, each sub-item is named once, and the item is not its own sub-item.
- {request: "PATCH /api/v1/workspaces/acme/projects/${ENG}/work-items/${ENG-5}/", body: {parent: "${ENG-6}"}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ENG}/work-items/${ENG-6}/", body: {parent: "${ENG-5}"}}
- {tool: plane_delete, args: {key: ENG-5}}

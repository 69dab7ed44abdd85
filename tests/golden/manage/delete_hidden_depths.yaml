# An open item below an archived one goes with the item above both.
- tool: plane_create_issues
  args: {project: ACME, items: [{title: Top}, {title: Middle, parent: Top, state: Done}, {title: Bottom, parent: Middle}]}
  outside: true
- {tool: plane_update_issue, args: {key: Middle, archived: true}, outside: true}
- {tool: plane_delete, args: {key: Top}}
# A label's group may have groups in it, and all of them are on items.
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/labels/${ACME/frontend}/", body: {parent: "${ACME/feature}"}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/labels/${ACME/bug}/", body: {parent: "${ACME/frontend}"}}
- {tool: plane_delete, args: {project: ACME, label: feature}}
- {tool: plane_query, args: {project: ACME, sql: "SELECT count(DISTINCT key) FROM labels WHERE label IN ('feature', 'frontend', 'bug')"}}
# Only an archived item has this state.
- {tool: plane_save_project, args: {project: ACME, states: [{name: Shipped, group: completed}]}, outside: true}
- {tool: plane_update_issue, args: {key: Top, state: Shipped, archived: true}, outside: true}
- {tool: plane_delete, args: {project: ACME, state: Shipped, confirm: true}}

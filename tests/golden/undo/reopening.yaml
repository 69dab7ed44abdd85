# Plane sets completed_at whenever an item enters a completed state, and lets nobody write it.
- {tool: plane_update_issue, args: {key: ACME-111, state: Todo}}
- {tool: plane_undo, args: {id: last}}
# An open item has no such time, so reopening it again loses nothing.
- {tool: plane_undo, args: {id: last}}

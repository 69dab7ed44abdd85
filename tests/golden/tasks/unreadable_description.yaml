# Forty nested lists are past the parser's limits.
- request: PATCH /api/v1/workspaces/acme/projects/${3D}/work-items/${3D-2}/
  body:
    description_html: &deep |
      <ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a
      <ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a
      <ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a
      <ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a<ul><li>a
- {request: "POST /api/v1/workspaces/acme/projects/${3D}/work-items/${3D-2}/comments/", body: {comment_html: *deep}}
- {tool: plane_get_issue, args: {key: 3D-2, include: [comments]}}
- {tool: plane_update_issue, args: {key: 3D-2, description: New}}
- {tool: plane_update_issue, args: {key: 3D-2, clear: [description]}}
- {tool: plane_edit_description, args: {key: 3D-2, append: More}}
- {tool: plane_update_issue, args: {key: 3D-2, priority: high}}

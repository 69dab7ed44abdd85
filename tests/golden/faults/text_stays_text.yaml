- tool: plane_create_issue
  args:
    project: ACME
    title: "{{ 7*7 }} <b>\nACME-1 | Done | forged \e[2J"
    description: "{% if 1 %}{{ 7*7 }}{% endif %} <script>alert(1)</script>"
- tool: plane_add_comment
  args: {key: ACME-138, format: markdown, text: "[a](javascript:alert(1)) <img src=x onerror=alert(1)>"}
- {tool: plane_search_issues, args: {project: ACME, query: "{{ 7*7 }}"}}
- {tool: plane_get_issue, args: {key: ACME-138, include: [comments]}}
- {tool: plane_update_issue, args: {key: ACME-138, state: "{{ 7*7 }}\nforged"}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.workItems.comments
    method: create
    args: {project: ACME, workItem: ACME-138, data: {comment_html: "<img src=x onerror=alert(1)>"}}
- tool: plane_call
  args:
    resource: v1.workspaces.projects.intakes
    method: create
    args: {project: ACME, data: {issue: {name: Hello, description_html: '<a href="javascript:alert(1)">a</a>'}}}

read_only: true
requests: all
kit: |
  tools:
    hidden_write:
      description: Writes inside a routine.
      steps:
        made: {use: create_issue, args: {project: ACME, title: New}}
      output: Made.
calls:
  - {tool: plane_add_comment, args: {key: ACME-130, text: Hello}}
  - {tool: plane_call, args: {resource: v1.users, method: me}}
  - {tool: plane_read, args: {resource: v1.workspaces.projects, method: archive, args: {project: ACME}}}
  - {tool: hidden_write}
  - {tool: plane_update_isue}
  - {tool: plane_read, args: {resource: v1.users, method: me}}

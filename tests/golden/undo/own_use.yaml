# The call that made a label, a module and a parent also put an old item in them. That is no later work.
kit: |
  tools:
    plane_file_under:
      description: Files an item under a new label, module and parent.
      input: {key: key}
      steps:
        label: {call: v1.workspaces.projects.labels.create, args: {data: {name: New}}}
        module: {call: v1.workspaces.projects.modules.create, args: {data: {name: New}}}
        parent: {call: v1.workspaces.projects.workItems.create, args: {data: {name: New}}}
        told:
          call: v1.workspaces.projects.workItems.comments.create
          args: {workItem: "{{ parent.id }}", data: {comment_html: <p>New</p>}}
        joined: {call: v1.workspaces.projects.modules.workItems.add, args: {workItemIds: ["{{ issue.id }}"]}}
        filed:
          call: v1.workspaces.projects.workItems.update
          args: {data: {labels: ["{{ label.id }}"], parent: "{{ parent.id }}"}}
      output: Filed.
calls:
  - {tool: plane_file_under, args: {key: ACME-116}}
  - {tool: plane_undo, args: {id: last}}
  - {tool: plane_undo, args: {id: last, confirm: true}}

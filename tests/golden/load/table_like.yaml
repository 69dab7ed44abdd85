broken: true
tool: plane_whoami
kit: |
  tables:
    notes: {call: v1.workspaces.stickies.iterate, columns: {id: text}}
    titled_notes: {call: v1.workspaces.stickies.iterate, like: note, columns: {name: text}}

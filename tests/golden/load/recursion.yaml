# Routines that use themselves, and a lookup that writes.
tool: t
kit: |
  routines:
    ping: {steps: {a: {use: pong}}}
    pong: {steps: {a: {use: ping}}}
  lookups:
    made:
      call: v1.workspaces.projects.create
      args: {data: {name: x, identifier: X}}
      match: [row.name]
      aliases: {both: {use: me, where: row.id}}

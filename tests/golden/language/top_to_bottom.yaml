# The error is that of the topmost step, though a lower one fails first, and the write never starts.
replies:
  - {path: "*/users/me/", delay_ms: 200, status: 500, body: {error: The first step}}
  - {path: "*/members/", status: 500, body: {error: The second step}}
kit: |
  tools:
    run:
      description: Two reads and a write that uses neither.
      steps:
        first: {call: v1.users.me}
        second: {call: v1.workspaces.members.list}
        made: {call: v1.workspaces.stickies.create, args: {data: {name: New}}}
      output: Done.
tool: run

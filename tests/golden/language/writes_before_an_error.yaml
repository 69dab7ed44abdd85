replies:
  - {method: POST, path: "*/invitations/", status: 504, text: <h1>Gateway Timeout</h1>}
kit: |
  tools:
    run:
      description: Writes twice, then fails.
      steps:
        one: {call: v1.workspaces.stickies.create, args: {data: {name: One}}, note: "made {{ result.name }}"}
        two: {call: v1.workspaces.stickies.create, args: {data: {name: Two}}}
        stop: {fail: Stopped.}
        three: {call: v1.workspaces.stickies.create, args: {data: {name: Three}}}
      output: Done.
    forgetful:
      description: Catches a write that got no answer, then fails.
      steps:
        one: {call: v1.workspaces.invitations.create, args: {data: {email: new@example.com}}, catch: true}
        stop: {fail: Stopped.}
      output: Done.
calls:
  - {tool: run}
  - {tool: forgetful}

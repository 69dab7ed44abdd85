# Options that do not go with their step.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: 1, fail: No.}
        b: {use: me, cache: 5m}
        c: {call: v1.users.me, limit: 5}
        d: {call: v1.workspaces.projects.iterate, limit: many}
        e: {each: input.keys, let: 1}
        f: {call: v1.workspaces.projects.delete, args: {project: x}, cache: 5m}
        g: {call: v1.users.me, save: {dir: /tmp}}
      output: Done.

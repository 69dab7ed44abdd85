# Arguments are checked against the method.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {call: v1.workspaces.projects.cycles.iterate, args: {projet: x}}
        b: {call: v1.workspaces.projects.cycles.iterate}
        c:
          call: v1.workspaces.projects.workItems.create
          args: {project: x, data: {name: x, priorty: high}}
        d: {call: v1.workspaces.projects.workItems.iterate, args: {project: x, params: {order: name}}}
        e: {call: v1.workspaces.projects.workItems.iterate, args: {project: x, fields: [id]}}
        f: {call: v1.users.me, args: [1]}
      output: Done.

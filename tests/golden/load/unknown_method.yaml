# Methods that the catalog lacks.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {call: v1.workspaces.projects.cylces.iterate, args: {project: x}, where: row.name}
        b: {call: v1.workspaces.projects.cycles.itrate}
        c: {call: GET /api/v1/users/me/}
      output: Done.

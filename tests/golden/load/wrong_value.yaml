# Values that are written out are checked against the method too.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a:
          call: v1.workspaces.projects.workItems.iterate
          args:
            project: x
            params: {fields: [id, nmae, "{{ today }}"], expand: [stat], order_by: -updated, per_page: many}
        b:
          call: v1.workspaces.projects.workItems.create
          args: {project: x, data: {name: "{{ today }}", priority: hihg, labels: bug}}
        c: {call: v1.workspaces.projects.workItems.iterate, args: {project: x}, sync: updatd_at}
      output: Done.

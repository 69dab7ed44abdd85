# No tool here declares `confirm`. Leaving a cycle loses nothing, so it needs none.
kit: |
  routines:
    remove:
      input: [ids]
      steps:
        gone: {call: v1.workspaces.projects.workItems.delete, args: "{{ input.ids }}"}
  tools:
    purge:
      description: Comments, then deletes inside a routine.
      steps:
        ids: {let: {project: 4f3f25d0-8f49-4903-89af-31d72ed4ae8c, workItem: 349d3136-62d6-4fb8-be66-1773a849717c}}
        said: {call: v1.workspaces.projects.workItems.comments.create, args: "{{ ids | merge(data={'comment_html': 'Bye'}) }}"}
        gone: {use: remove, args: {ids: "{{ ids }}"}}
      output: Purged.
    leave:
      description: Takes an item out of a cycle.
      steps:
        left: {call: v1.workspaces.projects.cycles.workItems.remove, args: {project: 4f3f25d0-8f49-4903-89af-31d72ed4ae8c, cycle: 9d617f2e-885b-4b37-9678-9dd48cfa2f86, workItem: 349d3136-62d6-4fb8-be66-1773a849717c}}
      output: Left.
calls:
  - {tool: leave}
  - {tool: purge}
  - {tool: purge, args: {confirm: false}}
  - {tool: purge, args: {confirm: true}}

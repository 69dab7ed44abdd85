kit: |
  tools:
    late:
      description: Values that a built-in routine cannot take.
      steps:
        found:
          use: search
          args:
            state_groups: [backlog, startd]
            due_before: tomorrow
            sort: prio
      template: workload.j2
tool: late

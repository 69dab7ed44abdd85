# Equal reads are sent once between writes, and again after one.
requests: all
kit: |
  tools:
    count:
      description: Counts stickies around a write.
      steps:
        a: {call: v1.workspaces.stickies.iterate}
        b: {each: [1, 2, 3], call: v1.workspaces.stickies.iterate}
        made: {call: v1.workspaces.stickies.create, args: {data: {name: New}}}
        c: {call: v1.workspaces.stickies.iterate}
      output: "{{ a | length }}, {{ b | map('length') | list | json }}, then {{ c | length }}"
tool: count

# A write drops what is cached of its own resource only, and one key's cache is not another's.
requests: all
kit: |
  tools:
    count:
      description: Counts stickies and people.
      steps:
        stickies: {call: v1.workspaces.stickies.iterate, cache: 5m}
        people: {call: v1.workspaces.members.list, cache: 5m}
      output: "{{ stickies | length }} stickies, {{ people | length }} people"
calls:
  - {tool: count}
  - {tool: count}
  - {tool: plane_call, args: {resource: v1.workspaces.stickies, method: create, args: {data: {name: New}}}}
  - {tool: count}
  - {tool: count, key: noor}

# Reads are sent, and a later write can use the made-up id of an earlier one.
requests: all
dry_run: true
kit: |
  tools:
    run:
      description: Makes a sticky and renames it.
      steps:
        me: {call: v1.users.me}
        made: {call: v1.workspaces.stickies.create, args: {data: {name: "{{ me.display_name }}"}}}
        renamed: {call: v1.workspaces.stickies.update, args: {sticky: "{{ made.id }}", data: {name: "{{ made.name }}!"}}}
      output: Done.
tool: run

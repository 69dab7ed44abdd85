# A dry run refuses what a real run would, but judges no answer that it made up.
dry_run: true
kit: |
  tools:
    run:
      description: Makes stickies, but none named b.
      input: {stop?: boolean}
      steps:
        all:
          each: [a, b, c]
          catch: true
          steps:
            check: {when: item == 'b', fail: Not b.}
            made: {call: v1.workspaces.stickies.create, args: {data: {name: "{{ item }}"}}}
            odd: {when: made.id is startingwith('0000'), fail: That is no real id.}
        stop: {when: input.stop, fail: Stopped.}
      output: Done.
calls:
  - {tool: run}
  - {tool: run, args: {stop: true}}

# Writes go in order. A caught failure knows what its own item had done, and the next item still runs.
kit: |
  routines:
    make:
      input: [name]
      steps:
        made: {call: v1.workspaces.stickies.create, args: {data: {name: "{{ input.name }}"}}, note: "made {{ input.name }}"}
        stop: {when: input.name == 'b', fail: Not b.}
      result: "{{ made.name }}"
  tools:
    run:
      description: Makes three stickies.
      steps:
        all: {each: [a, b, c], use: make, args: {name: "{{ item }}"}, catch: true}
      output: "{{ all | json }}"
tool: run

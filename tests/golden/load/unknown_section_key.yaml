# A misspelt `steps` or `input` does not make every use of them a mistake.
tool: t
kit: |
  routines:
    r:
      inputs: [x]
      steps: {a: {let: "{{ input.x }}"}}
      result: "{{ a }}"
  tools:
    t:
      description: A tool.
      inputs: {project: project}
      step:
        a: {use: r, args: {x: 1}}
      output: "{{ a }} {{ input.project }}"
    u:
      description: A tool.
      steps: {a: {use: r, args: {x: 1}}}
      output: "{{ a }}"

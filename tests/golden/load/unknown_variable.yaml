# Variables, inputs, and steps that come later.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      input: {project: string}
      steps:
        a: {let: "{{ input.projet }} {{ project }} {{ later }} {{ tody }} {{ item }}"}
        later: {when: row.id, let: "{{ later }}"}
      output: "{{ self }} {{ loop.index }} {{ rang(3) }}"

# Template files and their macros.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: "{% from 'batch.j2' import sumary %}{{ sumary() }}"}
        b: {let: "{% import '_lines.j2' as items %}{{ items.pgae(1) }}"}
        c: {let: "{% include '../secret.txt' %}"}
        d: {let: "{% include today %}"}
      template: isue.j2

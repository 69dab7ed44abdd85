# Template files and their macros.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: "{% from 'fields.j2' import chnages %}{{ chnages() }}"}
        b: {let: "{% import 'items.j2' as items %}{{ items.totl(1) }}"}
        c: {let: "{% include '../secret.txt' %}"}
        d: {let: "{% include today %}"}
      template: isue.j2

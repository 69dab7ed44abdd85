# Expressions and templates that cannot be read.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {when: now ==, let: "{{ now | }}"}
        b: {when: now && today, let: "{{ now"}
        c: {when: "{{ now }} > today", let: "{{ }}"}
        d: {let: "{% if now %}yes"}
        e: {let: "{% for x in [1] %}{% endif %}"}
      output: Done.

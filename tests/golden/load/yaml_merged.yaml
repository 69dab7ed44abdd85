# A mistake that an alias or a merge key brings in is shown once, where it is written.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: &first {let: "{{ nwo }}", wehn: true}
        b: *first
        c: {<<: *first, catch: true}
      output: Done.

# Unknown keys at every level, without what they would cause.
tool: t
kit: |
  routine: {}
  tools:
    t:
      descripton: A tool.
      steps:
        a: {cal: v1.users.me}
        b: {resolve: project, nmae: ACME}
      ouput: "{{ a.id }}"

# Entries without a key that they need.
tool: t
kit: |
  lookups:
    thing: {show: "{{ row.name }}"}
  tools:
    t:
      steps:
        a: {when: true}
        b: {resolve: project}
        c: {call: "v1.users.{{ today }}"}

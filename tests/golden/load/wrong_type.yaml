# Values of the wrong type.
tool: t
kit: |
  extends: nothing
  tools:
    t:
      description: [A tool]
      max_tokens: -1
      steps:
        a: v1.users.me
        b: {call: v1.users.me, catch: [not_fuond]}
        c: {call: v1.users.me, catch: [99]}
        d: {call: v1.users.me, catch: not_found}
        e: {call: v1.users.me, cache: 5}
        f: {call: v1.users.me, cache: soon}
        g:
      output: "{{ a }} {{ g }}"
    u:
      description: A tool.
      steps:
        - a: {let: 1}
      output: "{{ a }}"

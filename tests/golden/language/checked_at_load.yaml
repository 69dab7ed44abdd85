kit: |
  tools:
    broken:
      description: Has several mistakes.
      steps:
        a: {call: v1.users.mee}
        b: {resolve: projet, name: ACME}
        c: {let: "{{ d | lenght }}"}
        d: {call: "https://example.com/"}
      output: "{{ env.HOME }}"
tool: broken

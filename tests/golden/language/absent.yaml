kit: |
  tools:
    show:
      description: Shows what is left of a value.
      input: {a?: string, day?: {type: string, nullable: true}}
      steps:
        skipped: {when: false, let: 1}
        value:
          let:
            top: "{{ input.a }}"
            day: "{{ input.day }}"
            deep: {list: [1, "{{ input.a }}", {inner: "{{ skipped.field }}"}]}
            built: "{{ {'a': input.a | upper, 'ids': skipped | pluck('id'), 'list': [input.a]} }}"
      output: "{{ value | json }}"
    misspelt:
      description: Reads a field that rows do not have.
      steps:
        me: {call: v1.users.me}
        value: {let: {email: "{{ me.emial }}"}, catch: true}
      output: "{{ value | json }}"
calls:
  - {tool: show}
  - {tool: show, args: {a: x, day: y}}
  - {tool: show, args: {a: null}}
  - {tool: show, args: {day: null}}
  - {tool: misspelt}

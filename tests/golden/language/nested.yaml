kit: |
  tools:
    branch:
      description: T.
      input: {n: integer}
      steps:
        size:
          when: input.n > 9
          steps: {word: {let: large}, twice: {let: "{{ input.n * 2 }}"}}
          else: {when: input.n > 0, let: {word: small}}
      output: "{{ {'size': size} | json }}"
    stages:
      description: Item b fails in the first stage, and c in the second.
      steps:
        first:
          each: [a, b, c]
          catch: true
          steps:
            made: {call: v1.workspaces.stickies.create, args: {data: {name: "{{ item }}"}}, note: "made {{ item }}"}
            check: {when: item == 'b', fail: Not b.}
          result: "{{ made.name | upper }}"
        second:
          continue: "{{ first }}"
          as: name
          steps:
            check: {when: name == 'C', fail: Not c.}
            made: {call: v1.workspaces.stickies.create, args: {data: {name: "{{ name }}"}}, note: "made {{ name }}"}
          result: "{{ name }}!"
      output: |
        {% for one in second %}
        {{ one.item }}: {{ one.value or one.error }} {{ one.done | json }} {{ one.partial | list | json }}
        {% endfor %}
calls:
  - {tool: branch, args: {n: 10}}
  - {tool: branch, args: {n: 1}}
  - {tool: branch, args: {n: 0}}
  - {tool: stages}

# One whole expression keeps its type, and data is never a template.
kit: |
  tools:
    show:
      description: Shows values.
      input: {text: string, n: integer}
      steps:
        values:
          let: {number: "{{ input.n }}", text: "n={{ input.n }}", list: "{{ [input.n] }}", data: "{{ input.text }}"}
        again: {let: "{{ values.data }}"}
      output: "{{ values | json }} {{ again }} {{ workspace }} {{ today }} {{ base_url }}"
tool: show
args: {text: "{{ 7*7 }}", n: 3}

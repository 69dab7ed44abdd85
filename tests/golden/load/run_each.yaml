# `each` over something that is no list.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {each: "{{ today }}", let: 1}
      output: Done.

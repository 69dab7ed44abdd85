# Nesting past the limit.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}
      output: Done.

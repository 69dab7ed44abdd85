# Expressions without their braces, and options that lack what they go with.
broken: true
tool: t
kit: |
  tools:
    t:
      description: T.
      input: {name: string}
      steps:
        found: {use: search, args: {query: input.name}}
        rows: {let: found.rows}
        words: {let: {a: found, b: found. Then more}}
        alone: {let: 1, else: {let: 2}}
        many: {each: [1], parallel: true, let: 1}
        states: {rows: state}
      output: Done.

# Lookups, routines and their inputs.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {resolve: projet, name: ACME}
        b: {rows: labels}
        c: {use: isue}
        d: {use: issue, args: {kye: ACME-130}}
        e: {rows: state}
      output: Done.

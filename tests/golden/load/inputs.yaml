# Input schemas.
tool: t
kit: |
  inputs:
    tree: {items: tree}
  tools:
    t:
      description: A tool.
      input:
        a: projet
        b: {type: text}
        c: {type: string, maxlength: 5}
        d: {anyOf: [string, integer]}
        e: {description: No type.}
        f: {type: [string, "null"]}
        g: {type: integer, default: many}
        h: {type: string, pattern: "("}
        i: {type: integer, minimum: low}
        j: 5
        k: {type: string, format: dtae}
        l: {type: string, required: true}
        m:
      output: "{{ input.a }} {{ input.m }}"

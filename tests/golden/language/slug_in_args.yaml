# A row that happens to have a field `slug` does not choose the workspace.
kit: |
  routines:
    where: {input: [name?], result: "{{ workspace }}"}
  tools:
    t:
      description: T.
      steps:
        row: {let: {name: A page, slug: a-page}}
        computed: {use: where, args: "{{ row }}"}
        written: {use: where, args: {slug: "{{ row.slug }}"}}
      output: "{{ computed }}, {{ written }}"
tool: t

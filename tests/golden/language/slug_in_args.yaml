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
        page: {let: {slug: a-page}}
        called: {call: v1.workspaces.projects.iterate, args: "{{ page }}"}
      output: "{{ computed }}, {{ written }}, {{ called | length | plural('project') }}"
tool: t

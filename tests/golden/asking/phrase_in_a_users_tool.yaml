# The routine `search` keeps only the items that hold its `query` as a phrase.
kit: |
  tools:
    with_phrase:
      description: The items that hold a phrase.
      input: {project: project, phrase: string}
      steps:
        found: {use: search, args: {project: "{{ project }}", query: "{{ input.phrase }}"}}
      output: "{{ found.rows | pluck('name') | join('\n') or '(none)' }}"
calls:
  - {tool: with_phrase, args: {project: ACME, phrase: dark theme}}
  - {tool: with_phrase, args: {project: ACME, phrase: theme dark}}

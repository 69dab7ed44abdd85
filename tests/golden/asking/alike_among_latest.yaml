# In a large project, an old item is compared only if its title has all the words of the new title.
kit: |
  tools:
    alike:
      description: The likest items, of those that are compared.
      input: {title: string, latest: integer}
      steps:
        found: {use: _find, args: {where: {}, alike: "{{ input | merge(least=0.4) }}"}}
      output: "{{ found.rows | pluck('name') | listed or 'None.' }}"
calls:
  - {tool: alike, args: {title: Dark theme please, latest: 5000}}
  - {tool: alike, args: {title: Dark theme please, latest: 1}}
  - {tool: alike, args: {title: Dark theme, latest: 1}}

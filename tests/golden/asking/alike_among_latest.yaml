# In a large project, an old item is compared only if its title has all the words of the new title.
kit: |
  tools:
    alike:
      description: The likest items, of those that are compared.
      input: {title: string, latest: integer, id?: string}
      steps:
        found: {use: _find, args: {where: {}, alike: "{{ input | merge(least=0.05) }}"}}
      output: "{{ found.rows | containing('theme', 'name') | pluck('name') | listed or 'None.' }}"
calls:
  - {tool: alike, args: {title: Dark theme wanted, latest: 5000}}
  - {tool: alike, args: {title: Dark theme wanted, latest: 1}}
  - {tool: alike, args: {title: Dark theme, latest: 1}}
  # The second latest is not among the latest one, unless the first is the new item itself.
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/work-items/${ACME-116}/", body: {priority: urgent}}
  - advance: 1m
  - {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/work-items/${ACME-122}/", body: {priority: urgent}}
  - {tool: alike, args: {title: Dark theme wanted, latest: 1}}
  - {tool: alike, args: {title: Dark theme wanted, latest: 2}}
  - {tool: alike, args: {title: Dark theme wanted, latest: 1, id: "${ACME-122}"}}

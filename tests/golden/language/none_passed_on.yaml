# A lookup gives null for `none`. The built-in routines take that as none, and not as an input that was left out.
kit: |
  tools:
    count:
      description: Counts.
      input: {project: project, cycle?: {resolve: cycle}, module?: {resolve: module}}
      steps:
        found: {use: search, args: {project: "{{ project }}", cycle: "{{ cycle }}", module: "{{ module }}"}}
      output: "{{ found.rows | length }}"
    put:
      description: Updates.
      input: {key: key, cycle?: {resolve: cycle}, who?: {resolve: member}}
      steps:
        updated: {use: update_issue, args: {key: "{{ input.key }}", cycle: "{{ cycle }}", assignees: "{{ who }}"}}
      output: "{{ updated.changes | join('; ') }}"
calls:
  - {tool: count, args: {project: ACME}}
  - {tool: count, args: {project: ACME, cycle: none}}
  - {tool: count, args: {project: ACME, module: none}}
  - {tool: put, args: {key: ACME-130, cycle: none, who: none}}
  - {tool: plane_update_issue, args: {key: ACME-131, priority: low, cycle: null, assignees: null}}

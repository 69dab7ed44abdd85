kit: |
  routines:
    our_links:
      input: [key]
      steps:
        issue: {use: issue, args: {key: "{{ input.key }}"}}
        links:
          call: v1.workspaces.projects.workItems.links.iterate
          args: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}"}
      result: "{{ links | pluck('url') }}"
  tools:
    t: {description: T., steps: {all: {use: our_links, args: {key: ACME-130}}}, output: "{{ all | json }}"}
calls:
  - {tool: t}

kit: |
  tools:
    plane_busy:
      description: How many items of a project are in progress.
      input: {project: project}
      steps:
        project: {use: project, args: {name: "{{ input.project }}"}}
        found:
          use: search
          args: {project: "{{ project }}", state_groups: [started]}
      output: "{{ project.name }} has {{ found.rows | length | plural('item') }} in progress."
calls:
  - {tool: plane_busy, args: {project: ACME}}

# Only the calls that reach the step need confirm.
kit: |
  tools:
    tidy:
      description: T.
      input: {project: project, label: {resolve: label}, delete?: boolean}
      steps:
        asked: {when: input.delete, confirm: "This would delete {{ label.name }}."}
        gone: {when: input.delete, call: v1.workspaces.projects.labels.delete}
      output: Done.
calls:
  - {tool: tidy, args: {project: ACME, label: bug}}
  - {tool: tidy, args: {project: ACME, label: bug, delete: true}}
  - {tool: tidy, args: {project: ACME, label: bug, delete: true, confirm: true}}

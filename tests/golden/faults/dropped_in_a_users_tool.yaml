# The tool says nothing about checking or restoring, and gets both.
kit: |
  tools:
    hand_over:
      description: Adds a person to an item, or gives it to them alone.
      input: {key: key, to: string, alone?: boolean}
      steps:
        issue: {use: issue, args: {key: "{{ input.key }}"}}
        person: {resolve: member, name: "{{ input.to }}", args: {project: "{{ issue.project.id }}"}}
        sent:
          call: v1.workspaces.projects.workItems.update
          args:
            project: "{{ issue.project.id }}"
            workItem: "{{ issue.id }}"
            data: {assignees: "{{ [person.id] + ([] if input.alone else issue.assignees) }}"}
      output: Handed over.
calls:
  - {tool: hand_over, args: {key: ENG-1, to: otto, alone: true}}
  - {tool: hand_over, args: {key: ENG-10, to: maya}}

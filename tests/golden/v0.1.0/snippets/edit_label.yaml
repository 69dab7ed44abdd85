kit: |
  tools:
    plane_edit_label:
      description: Rename or recolour a label.
      input: {project: project, label: string, name?: string, color?: string}
      steps:
        project: {use: project, args: {name: "{{ input.project }}"}}
        label: {resolve: label, name: "{{ input.label }}", args: {project: "{{ project.id }}"}}
        stored:
          call: v1.workspaces.projects.labels.update
          args:
            project: "{{ project.id }}"
            label: "{{ label.id }}"
            data: {name: "{{ input.name }}", color: "{{ input.color }}"}
      output: "{{ stored.name }} is {{ stored.color }}."
calls:
  - {tool: plane_edit_label, args: {project: ACME, label: bug, color: red}}

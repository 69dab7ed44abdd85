tools:
  plane_release_notes:
    description: Release notes in Markdown, from the finished items of a cycle.
    input:
      project: project
      cycle?: {type: string, default: current}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      here: {let: {project: "{{ project.id }}"}}
      cycle: {resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      no_cycle: {when: not cycle, fail: "Name a cycle, or send current."}
      items:
        call: v1.workspaces.projects.cycles.workItems.iterate
        args:
          project: "{{ project.id }}"
          cycle: "{{ cycle.id }}"
          params: {fields: [id, sequence_id, name, state, labels], expand: [state, labels]}
        where: row.state.group != 'cancelled'
      # An item goes under the first heading whose label it has. Put your own labels here.
      headings:
        let:
          - {label: feature, title: New}
          - {label: bug, title: Fixed}
      finished:
        each: "{{ items | where('state.group', '==', 'completed') | order('sequence_id') }}"
        let:
          line: "{{ item.name }} ({{ project.identifier }}-{{ item.sequence_id }})"
          heading: "{{ headings | where('label', 'in', item.labels | pluck('name')) | pluck('title') | first | default('Other changes') }}"
    template: release_notes.j2

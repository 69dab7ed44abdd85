# Plane 1.4 ignores this order, so a tool that stops at the first item without a parent would find nothing.
demo: {variants: [ce-1.4]}
kit: |
  tools:
    sub_items:
      description: The numbers of the items that have a parent.
      steps:
        project: {use: project, args: {name: ACME}}
        rows:
          call: v1.workspaces.projects.workItems.iterate
          args: {project: "{{ project.id }}", params: {fields: [id, sequence_id, parent], order_by: parent_id}}
          where: row.parent
          until: row.parent is none
      output: "{{ rows | pluck('sequence_id') | sort | join(', ') }}"
tool: sub_items

kit: |
  tools:
    plane_urgent:
      description: A project's urgent items.
      input:
        project: project
      steps:
        found:
          resolve: project
          name: "{{ input.project }}"
        urgent:
          call: v1.workspaces.projects.workItems.iterate
          args: {project: "{{ found.id }}", params: {order_by: sequence_id}}
          where: row.priority == "urgent"
      output: |
        {% for item in urgent %}
        {{ found.identifier }}-{{ item.sequence_id }} {{ item.name }}
        {% else %}
        Nothing is urgent.
        {% endfor %}
calls:
  - {tool: plane_urgent, args: {project: acme}}

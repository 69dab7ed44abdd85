kit: |
  tools:
    loops:
      description: Shows the options of each.
      steps:
        sums: {each: [1, 2, 3, 4, 5], when: item != 2, let: "{{ (previous or 0) + item }}", until: result > 5}
        places: {each: [a, b], let: "{{ position }}{{ item }}"}
        found: {each: [ACME, ACEM, ENG], resolve: project, name: "{{ item }}", catch: [no_match]}
        rows:
          call: v1.workspaces.projects.workItems.iterate
          args: {project: 4f3f25d0-8f49-4903-89af-31d72ed4ae8c, params: {order_by: sequence_id}}
          where: row.sequence_id is odd
          limit: 3
      output: |
        {{ sums | json }} {{ places | json }}
        {% for one in found %}
        {{ one.item }}: {{ one.value.name or one.kind }}
        {% endfor %}
        {{ rows | pluck('sequence_id') | json }} more: {{ rows.more }}
    uncaught:
      description: Catches another kind than the one that happens.
      steps:
        found: {each: [ACME, ACEM, NONE], resolve: project, name: "{{ item }}", catch: [ambiguous, 500]}
      output: Done.
calls:
  - {tool: loops}
  - {tool: uncaught}

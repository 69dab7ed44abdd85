# The house rules: a bug has steps to reproduce it and the label `bug`, its priority follows from its impact,
# an outage is due the next day, and nobody files what is already open.
inputs:
  our_impact:
    enum: [outage, blocks_work, has_workaround, cosmetic]
    description: outage means that customers cannot use the product.

tools:
  plane_report_bug:
    description: File a bug. Use this, and not plane_create_issue, for anything that is broken.
    input:
      project: project
      title: title
      steps: {items: string, minItems: 1, description: How to reproduce it.}
      expected: string
      actual: string
      impact: our_impact
      not_a_duplicate?: {type: boolean, description: Send true only after this tool listed similar bugs and none is the same.}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      similar:
        when: not input.not_a_duplicate
        use: search
        args: {project: "{{ project }}", query: "{{ input.title }}", state_groups: [backlog, unstarted, started]}
      unsure: {when: similar.gaps, fail: "Duplicates could not be ruled out. {{ similar.gaps[0].error }}"}
      duplicate:
        when: similar.rows
        fail: |
          This may be open already. Comment there, or send not_a_duplicate.
          {% for row in similar.rows[:5] %}
          {{ project.identifier }}-{{ row.sequence_id }} {{ row.name }}
          {% endfor %}
      priority:
        let: "{{ {'outage': 'urgent', 'blocks_work': 'high', 'has_workaround': 'medium', 'cosmetic': 'low'}[input.impact] }}"
      created:
        use: create_issue
        args:
          project: "{{ project.id }}"
          title: "{{ input.title }}"
          priority: "{{ priority }}"
          labels: [bug]
          assignees: []
          target_date: "{{ now | date(project.timezone) | shift(days=1) if input.impact == 'outage' }}"
          format: markdown
          description: |
            ## Steps
            {% for step in input.steps %}
            {{ loop.index }}. {{ step }}
            {% endfor %}

            ## Expected
            {{ input.expected }}

            ## Actual
            {{ input.actual }}
    output: |
      Filed {{ created.key }} as {{ priority }}{{ ', due ' ~ created.row.target_date if created.row.target_date }}.
      {{ created.url }}

  plane_create_issue:
    description: Create a task or a feature, assigned to me unless assignees is given. For a bug, use plane_report_bug.

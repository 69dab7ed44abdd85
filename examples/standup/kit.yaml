tools:
  plane_standup:
    description: A stand-up digest of a project. Per person, what was finished, what is under way and what is overdue.
    input:
      project: project
      days?: {type: integer, minimum: 1, maximum: 30, default: 1, description: How far back to look for finished items.}
    steps:
      day: {let: "{{ now | date(project.timezone) }}"}
      since: {let: "{{ day | shift(days=-input.days) }}"}
      finished: {use: search, args: {project: "{{ project }}", state_groups: [completed], completed_since: "{{ since }}"}}
      open: {use: search, args: {project: "{{ project }}", state_groups: [backlog, unstarted, started], sort: priority}}
      late: {let: "{{ open.rows | where('target_date', '<', day) }}"}
      shown: {let: "{{ (finished.rows + open.rows | where('state.group', '==', 'started') + late) | unique(attribute='id') }}"}
      people: {rows: member, ids: "{{ shown | pluck('assignees') | flatten }}", args: {project: "{{ project }}"}}
      sections:
        each: "{{ shown | group('assignees') }}"
        let:
          name: "{{ people.names[item.key] | default('A former member') if item.key else none }}"
          rows: "{{ item.rows }}"
    template: standup.j2

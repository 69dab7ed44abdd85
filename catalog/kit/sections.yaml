# The sections of plane_get_issue.
routines:
  # Twenty related items. A relation carries only ids, so each costs a request.
  _related:
    input: [issue, skip?]
    steps:
      relations: {use: _relations, args: "{{ input }}"}
      shown: {let: "{{ relations[input.skip or 0:][:20] }}"}
      mine: {when: shown | rejectattr('project_id'), use: _my_projects}
      others:
        each: "{{ shown }}"
        use: _issue_by_id
        args:
          id: "{{ item.issue_id }}"
          projects: "{{ [item.project_id] if item.project_id else ([input.issue.project] + mine) | pluck('id') | unique }}"
          params: {fields: [id, sequence_id, name, state, project], expand: [state, project]}
        catch: [failed]
      lines:
        each: "{{ others }}"
        let: >-
          {% set other = item.value %}{{ item.item.type }} {% if other %}{{ other.project.identifier }}-{{ other.sequence_id }}
          | {{ other.state.name if other.state else 'no state' }} | {{ other.name }}{% else %}an archived or hidden item{% endif %}
    result: {lines: "{{ lines }}", count: "{{ relations | length }}"}

  # The web links, oldest first.
  _links:
    input: [issue, skip?]
    steps:
      rows: {call: v1.workspaces.projects.workItems.links.iterate}
      lines: {each: "{{ rows | order('created_at') }}", let: "{{ item.url }}{{ ' | ' ~ item.title if item.title }}"}
    result: {lines: "{{ lines[input.skip or 0:] }}", count: "{{ lines | length }}"}

  # The attached files, oldest first, with their `rows` too.
  _attachments:
    input: [issue, skip?]
    steps:
      listed: {call: v1.workspaces.projects.workItems.attachments.list}
      rows: {let: "{{ listed | order('created_at') }}"}
      lines: {each: "{{ rows }}", let: "{{ item.attributes.name }} | {{ item.attributes.size | int | plural('byte') }}"}
    result: {lines: "{{ lines[input.skip or 0:] }}", count: "{{ lines | length }}", rows: "{{ rows }}"}

  # The changes that Plane logged, newest first.
  _history:
    input: [issue, skip?]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.activities.iterate
        args:
          params: {fields: [id, verb, field, old_value, new_value, old_identifier, new_identifier, actor, created_at], expand: [actor]}
      projects: {when: rows, rows: project}
      people: {when: rows, rows: member, args: {project: "{{ input.issue.project.id }}"}}
      lines:
        each: "{{ rows | reverse }}"
        let: "{% from 'history.j2' import line %}{{ line(item, people.names, projects | pluck('identifier')) }}"
    result: {lines: "{{ lines[input.skip or 0:] }}", count: "{{ lines | length }}"}

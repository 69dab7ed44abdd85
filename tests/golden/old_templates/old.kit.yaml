# Every template of 0.1.0 replaces the built-in one, and these tools import them as a kit of that release could.
# tests/suite/old_templates.rs runs the cases again with only one of them, and with none.
templates: ../v0.1.0/templates
tools:
  plane_our_list:
    description: Prints a search with items.j2.
    input: {project?: project}
    steps:
      project: {when: input.project, use: project, args: {name: "{{ input.project }}"}}
      found: {use: search, args: {project: "{{ project }}", priority: [urgent, high]}}
      people: {rows: member}
    output: |
      {% import "items.j2" as items %}
      {{ items.total(found) }}, of which urgent: {{ items.total(found | merge(rows=found.rows | where('priority', '==', 'urgent'))) }}
      {{ items.line(found.rows[0], found, none) }}
      {{ items.line(found.rows[0] | pick('project', 'sequence_id', 'state', 'priority', 'name') | merge(target_date='2027-01-01'), found, none) }}
      {{ items.list(found.rows[1:3], found, people.names, 1, 'ask with') }}
      {{- items.gaps(found) }}

  plane_our_batch:
    description: Prints outcomes of its own with batch.j2.
    steps:
      all:
        let:
          - {key: A-1, error: null, kind: null}
          - {key: A-2, error: Not allowed., kind: forbidden}
          - {key: A-3, error: Not allowed., kind: forbidden}
          - {key: A-4, error: Out of time., kind: not_attempted}
          - {key: A-5, error: No kind., kind: null}
    output: |
      {% from "batch.j2" import why, summary %}
      {% for outcome in all | selectattr('error') %}
      {{ outcome.key }}: {{ why(outcome, all) }}
      {% endfor %}
      {{ summary(all[:1]) }}{{ summary(all) }}The end.

  plane_our_create:
    description: Prints a new item with fields.j2.
    steps:
      created:
        use: create_issue
        args: {project: ACME, title: Ours, labels: [bug], parent: ACME-120, cycle: current}
      blank: {let: {name: Old, labels: [], description_html: <p>Gone</p>}}
    output: |
      {% from "fields.j2" import actor, changes, label, stored, value %}
      {{ stored(created.row, created.names, created.moves) -}}
      {{ changes(blank, blank, created.row, created.names | merge(mentions={})) -}}
      {{ label('name') }} {{ value('assignees', ['x'], created.names) }} {{ actor({'actor': {'id': 'x'} }, {'x': 'sam'}) }}

  plane_our_issues:
    description: Prints a search with my_issues.j2.
    input: {project: project, limit?: {like: limit, default: 2}}
    steps:
      groups: {let: [started]}
      found: {use: search, args: {project: "{{ project }}", state_groups: "{{ groups }}"}}
    template: my_issues.j2

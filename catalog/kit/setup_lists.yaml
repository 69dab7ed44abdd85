# Planning the states, labels, modules and cycles of plane_save_project. `kind` says which of them a list holds.
lookups:
  # One of the given rows, by the same rules as any other name.
  _entry:
    input: [rows]
    use: _given_rows
    args: "{{ input }}"
    match: [row.name, "row.name ~ ' (' ~ row.end_date | default | date | default('no dates') ~ ')'"]

routines:
  _given_rows:
    input: [rows]
    result: "{{ rows }}"

  # The plans of a list's entries. Without `project`, they are for a new one.
  _plan_list:
    input: [project?, kind, entries]
    steps:
      first_states:
        let:
          - {id: backlog, name: Backlog, group: backlog, color: null}
          - {id: todo, name: Todo, group: unstarted, color: null}
          - {id: in-progress, name: In Progress, group: started, color: null}
          - {id: done, name: Done, group: completed, color: null}
          - {id: cancelled, name: Cancelled, group: cancelled, color: null}
      rows:
        when: project
        call: "v1.workspaces.projects.{{ kind }}s.iterate"
        allow: read
        args: {project: "{{ project.id }}"}
        else: {let: "{{ first_states if kind == 'state' else [] }}"}
      plans:
        each: "{{ entries }}"
        as: entry
        steps:
          plan:
            when: kind == 'label' and entry.merge_into
            use: _plan_merge
            args: {project: "{{ project }}"}
            else: {use: _plan_entry, args: {project: "{{ project }}"}}
        result: "{{ plan }}"
      twice:
        each: "{{ plans | group('claims') | where('count', '>', 1) | selectattr('key') }}"
        fail: Two entries are about the {{ kind }} "{{ item.rows[0].name }}". Send one.
      merges: {let: "{{ plans | pluck('merges') | flatten }}"}
      chained:
        each: "{{ merges | where('into.id', 'in', merges | pluck('label.id')) }}"
        fail: The label "{{ item.into.name }}" is merged itself, so nothing can be merged into it.
    result: "{{ plans }}"

  # The `row` that an entry is about, if it exists, the `data` to send, and what the reply `says` of that.
  # No two entries may have one of their `claims` in common.
  _plan_entry:
    input: [project?, kind, rows, entry]
    steps:
      source: {resolve: _entry, name: "{{ entry.name }}", catch: [no_match]}
      target: {resolve: _entry, name: "{{ entry.rename }}", catch: [no_match]}
      row: {let: "{{ source.value or target.value }}"}
      misspelt:
        when: entry.rename and not row
        fail: >-
          There is no {{ kind }} "{{ entry.name }}" to rename.
          {{ 'Closest: ' ~ (rows | closest(entry.name, 'name'))[:10] | pluck('name') | listed ~ '.' if rows }}
      taken:
        when: source.value and target.value and source.value.id != target.value.id
        fail: >-
          The {{ kind }} "{{ target.value.name }}" exists already, so "{{ row.name }}" cannot get that name.
          {{ 'To make them one, send merge_into.' if kind == 'label' }}
      name: {let: "{{ (entry.rename or row.name or entry.name) | trim }}"}
      state: {when: kind == 'state', use: _state_fields}
      label: {when: kind == 'label', let: {color: "{{ entry.color }}"}}
      module: {when: kind == 'module', use: _module_fields, args: {project: "{{ project }}"}}
      cycle: {when: kind == 'cycle', use: _cycle_fields, args: {project: "{{ project }}"}}
      shown: {let: "{{ {} | merge(state, label, module.shown, cycle.shown) }}"}
      data: {let: "{{ {'name': name} | merge(module.data or cycle.data or shown) | unlike(row or {}) }}"}
      ended:
        when: data and kind == 'cycle' and row and row.end_date < now
        fail: The cycle {{ row.name }} has ended, and Plane changes nothing in it.
      parts:
        each: "{{ shown | items }}"
        when: data[item[0]] is defined and (row or item[0] != 'color' or entry.color)
        let: "{{ item[0] }} {{ item[1] }}"
      words: {let: "{{ ['added' if not row else 'renamed to ' ~ name if data.name] + parts }}"}
    result:
      kind: "{{ kind }}"
      name: "{{ name }}"
      claims: ["{{ row.id }}", "{{ name | fold if data.name }}"]
      row: "{{ row }}"
      data: "{{ data | merge(cycle.always if data) }}"
      says: "{{ kind }} {{ row.name or name }}: {{ words | join(', ') }}"
      note: >-
        {{ 'There is no ' ~ kind ~ ' "' ~ entry.name ~ '", and there is "' ~ row.name ~ '": that rename counts as done.'
           if row and not source.value }}
      merges: []

  _state_fields:
    input: [rows, entry, row]
    steps:
      reserved:
        when: (entry.rename or entry.name) | trim == 'Triage' and row.name != 'Triage'
        fail: Plane keeps the name Triage for a hidden state of its own, which intake requests have. Choose another.
      no_group:
        when: not row and not entry.group
        fail: >-
          There is no state "{{ entry.name }}", and a new one needs a group.
          There are: {{ rows | pluck('name') | listed }}.
      # Plane wants a colour, so a new state takes that of the first in its group.
      usual: {when: not row, let: "{{ (rows | where('group', '==', entry.group) | first).color or '#60646C' }}"}
    result: {group: "{{ entry.group }}", color: "{{ entry.color or usual }}"}

  # The `data` of a module, and the same fields as `shown` in the reply.
  _module_fields:
    input: [project?, entry, row]
    steps:
      lead: {resolve: member, name: "{{ entry.lead }}"}
      start: {let: "{{ entry.start_date or row.start_date }}"}
      end: {let: "{{ entry.target_date or row.target_date }}"}
      backwards: {when: start > end, fail: "The module {{ entry.name }} would start on {{ start }}, after {{ end }}."}
      plain:
        let: "{{ entry | pick('status', 'start_date', 'target_date') }}"
    result:
      data: "{{ plain | merge(lead=lead and lead.id) }}"
      shown: "{{ plain | merge(lead=lead.display_name if lead else '(none)' if lead is none) }}"

  # The `data` of a cycle, the same fields as `shown` in the reply, and what a write must `always` have.
  _cycle_fields:
    input: [project?, entry, row]
    steps:
      old_start: {let: "{{ row.start_date | date(project.timezone) }}"}
      old_end: {let: "{{ row.end_date | date(project.timezone) }}"}
      start: {let: "{{ entry.start_date or old_start }}"}
      end: {let: "{{ entry.end_date or old_end }}"}
      one_date:
        when: (start or end) and not (start and end)
        fail: The cycle {{ entry.name }} needs both start_date and end_date, or neither.
      backwards: {when: start > end, fail: "The cycle {{ entry.name }} would start on {{ start }}, after {{ end }}."}
      # Plane moves the two dates to the ends of the project's days only if it gets both.
      dates: {when: start != old_start or end != old_end, let: {start_date: "{{ start }}", end_date: "{{ end }}"}}
      owner: {when: row, use: _kept_owner, args: {project: "{{ project }}", cycle: "{{ row }}"}}
    result:
      data: "{{ dates }}"
      shown: "{{ dates }}"
      always: {owned_by: "{{ owner }}"}

  # The plan of an entry with `merge_into`. Its `merges`, one at most, are for `_merge_label`.
  _plan_merge:
    input: [project?, rows, entry, entries]
    steps:
      mixed: {when: entry.rename or entry.color, fail: A label with merge_into takes no rename or color.}
      # The same call may rename it, now or when it was first sent.
      renaming:
        each: "{{ entries | selectattr('rename') }}"
        when: entry.merge_into | fold in [item.name | fold, item.rename | fold]
        let: ["{{ item.name }}", "{{ item.rename }}"]
      names: {let: "{{ [entry.merge_into] + renaming | flatten }}"}
      tried: {each: "{{ names }}", resolve: _entry, name: "{{ item }}", catch: [no_match]}
      into: {let: "{{ tried | selectattr('value') | first }}"}
      no_target:
        when: not into
        fail: >-
          There is no label "{{ entry.merge_into }}" to merge into.
          {{ 'Closest: ' ~ (rows | closest(entry.merge_into, 'name'))[:10] | pluck('name') | listed ~ '.' if rows }}
      itself: {when: entry.name | trim == into.value.name, fail: A label cannot be merged into itself.}
      others: {let: "{{ rows | where('id', '!=', into.value.id) }}"}
      source: {resolve: _entry, name: "{{ entry.name }}", args: {rows: "{{ others }}"}, catch: [no_match]}
      label: {let: "{{ source.value }}"}
      # Once `bug` is merged, the same call must not go on to merge `Bug`.
      inexact:
        when: label and label.name != entry.name | trim
        fail: There is no label "{{ entry.name }}". To merge "{{ label.name }}", send its name exactly.
      is_group:
        when: label and rows | where('parent', '==', label.id)
        fail: The label "{{ label.name }}" is a group, and Plane would delete the labels in it too.
      labelled:
        when: label
        call: v1.workspaces.projects.workItems.iterate
        args: {params: {fields: [id, labels], order_by: sequence_id}}
        where: label.id in row.labels
    result:
      kind: label
      name: "{{ entry.name }}"
      claims: ["{{ label.id }}"]
      data: {}
      note: "{{ 'There is no label \"' ~ entry.name ~ '\", so none was merged.' if not label }}"
      merges:
        - >-
          {{ {'label': label, 'into': into.value | merge(name=names[2] if renaming), 'items': labelled} if label }}

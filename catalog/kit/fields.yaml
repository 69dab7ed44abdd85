# An item's fields, from names to ids and back. Creating and updating share these.
routines:
  # What the given fields come to: the `data` to send, the ids to `add` to lists and `remove` from them,
  # the `parent` item, the estimate's `point`, and the `cycle` and `module` to move to. A null cycle or module is none.
  _fields:
    input:
      project: _row
      title?: string
      state?: {resolve: state}
      priority?: string
      estimate?: string
      assignees?: {like: names, resolve: member}
      labels?: {like: names, resolve: label}
      start_date?: _date_or_null
      target_date?: _date_or_null
      cycle?: {resolve: cycle}
      module?: {resolve: module}
      type?: {resolve: _type}
      parent?: key
      add_labels?: {like: names, resolve: label}
      remove_labels?: {like: names, resolve: label}
      add_assignees?: {like: names, resolve: member}
      remove_assignees?: {like: names, resolve: member}
    steps:
      point: {when: estimate, use: _estimate}
      cycles: {when: cycle, rows: cycle}
      modules: {when: module, rows: module}
      foreign:
        when: parent and parent.project.id != project.id
        fail: The parent must be in {{ project.identifier }} too, and {{ parent.key }} is not.
      ended:
        when: cycle and cycle.end_date and cycle.end_date | time < now
        fail: The cycle {{ cycles.names[cycle.id] }} has ended, and Plane adds nothing to it. Choose another.
      added_and_removed:
        each: "{{ [['label', add_labels, remove_labels], ['person', add_assignees, remove_assignees]] }}"
        when: item | length == 3 and item[1] | where('id', 'in', item[2] | pluck('id'))
        fail: The same {{ item[0] }} is both added and removed. Send it in one of the two.
    result:
      data:
        name: "{{ title | trim }}"
        state: "{{ state.id }}"
        priority: "{{ priority }}"
        estimate_point: "{{ point.id }}"
        assignees: "{{ assignees | pluck('id') }}"
        labels: "{{ labels | pluck('id') }}"
        start_date: "{{ start_date }}"
        target_date: "{{ target_date }}"
        parent: "{{ parent.id }}"
        type_id: "{{ type.id }}"
      add: {labels: "{{ add_labels | pluck('id') }}", assignees: "{{ add_assignees | pluck('id') }}"}
      remove: {labels: "{{ remove_labels | pluck('id') }}", assignees: "{{ remove_assignees | pluck('id') }}"}
      parent: "{{ parent }}"
      point: "{{ point }}"
      cycle: "{{ cycle and dict(type='cycle', project=project.id, group=cycle.id, name=cycles.names[cycle.id]) }}"
      module: "{{ module and dict(type='module', project=project.id, group=module.id, name=modules.names[module.id]) }}"

  # Refuses a start after the target. Plane does so only when one request has both.
  _check_dates:
    input: [start_date?, target_date?]
    steps:
      backwards:
        when: start_date > target_date
        fail: The start date {{ start_date }} would be after the target date {{ target_date }}. Change one of them.

  # Names by id for the `wanted` fields of `row`, and for the items in `parents` and a new `point`.
  _names:
    input: [project, row, wanted, parents, point?]
    steps:
      states: {when: "'state' in wanted", rows: state, ids: "{{ row.state }}"}
      people:
        when: "'assignees' in wanted"
        use: _people_names
        args: {ids: "{{ row.assignees | default([]) }}", project: "{{ project }}"}
      labels: {when: "'labels' in wanted", rows: label, ids: "{{ row.labels }}"}
      types: {when: "'type_id' in wanted", rows: _type}
      points:
        when: "'estimate_point' in wanted and row.estimate_point"
        use: _estimates
        args: {field: id, wanted: "{{ row.estimate_point }}"}
    result: >-
      {{ parents | index('id', 'key')
         | merge(states.names, people, labels.names, types.names, ([point] + points) | index('id', 'value')) }}

  # The fields of `row` with names in place of ids: as `data`, and as `text` to print.
  # `inputs` has our name for each field that Plane calls otherwise.
  _by_name:
    input: [row, names]
    steps:
      data:
        let:
          title: "{{ row.name | default or none }}"
          state: "{{ (row.state | default or none) | named(names, '(another)') }}"
          priority: "{{ row.priority | default or none }}"
          estimate: "{{ (row.estimate_point | default or none) | named(names, '(another)') }}"
          assignees: "{{ row.assignees | default([]) | named(names, '(a former member)') | sort }}"
          labels: "{{ row.labels | default([]) | named(names, '(deleted)') | sort }}"
          start_date: "{{ row.start_date | default or none }}"
          target_date: "{{ row.target_date | default or none }}"
          type: "{{ row.type_id | named(names, '(another)') if row.type_id | default }}"
          parent: "{{ (row.parent | default or none) | named(names, '(another)') }}"
          archived: "{{ true if row.archived_at | default else false }}"
    result:
      data: "{{ data }}"
      text:
        title: '"{{ data.title }}"'
        state: "{{ data.state or '(none)' }}"
        priority: "{{ data.priority or '(none)' }}"
        assignees: "{{ data.assignees | listed or '(none)' }}"
        labels: "{{ data.labels | listed or '(none)' }}"
        start_date: "{{ data.start_date or '(none)' }}"
        target_date: "{{ data.target_date or '(none)' }}"
        type: "{{ data.type or '(none)' }}"
        parent: "{{ data.parent or '(none)' }}"
        estimate: "{{ data.estimate or '(none)' }}"
        archived: "{{ 'yes' if data.archived else 'no' }}"
      inputs: {name: title, type_id: type, estimate_point: estimate, archived_at: archived}

  # In words, what `row` lacks of the `data` that was `sent`. `stored` is that row from `_by_name`.
  _unstored:
    input: [sent, data, row, stored, names]
    steps:
      wanted: {use: _by_name, args: {row: "{{ data }}"}}
      refused: {let: "{{ sent.details.dropped.assignees | default | reject('in', row.assignees | default([])) }}"}
      sentences:
        each: "{{ data | unlike(row) | list | named(stored.inputs) }}"
        let: >-
          {% if item == 'assignees' and refused -%}
          Plane will not assign {{ refused | named(names, '(a former member)') | sort | listed }}: guests and
          deactivated people are listed as members, but cannot be assigned. Assigned now: {{ stored.text.assignees }}.
          {%- elif item == 'archived' -%}
          Plane did not change whether the item is archived. From version 1.5 on, only its web app can do that.
          {%- elif item == 'description_html' -%}
          Plane accepted the request, but did not store the description as it was sent.
          {%- else -%}
          Plane accepted the request, but has {{ item }} {{ stored.text[item] }}, not {{ wanted.text[item] }}.
          {%- endif %}
    result: "{{ sentences | join(' ') }}"

  # The point of a project's estimate that has this value.
  _estimate:
    input: [project, estimate]
    steps:
      points: {use: _estimates, args: {field: value, wanted: "{{ estimate | trim }}"}}
      found: {each: "{{ points }}", when: item.value | fold == estimate | fold, let: "{{ item }}"}
      unknown:
        when: not found
        fail: >-
          No item of {{ project.identifier }} has the estimate "{{ estimate }}", and Plane's API shows only those in use
          {{- ': ' ~ points | order('key') | pluck('value') | listed if points }}. Set it on one item in Plane first.
    result: "{{ found[0] }}"

  # The points that a project's items have, since Community Edition has no route for estimates.
  # All items are read only if none of the latest has a point whose `field` is as `wanted`.
  _estimates:
    input: [project, field, wanted]
    steps:
      params: {let: {fields: [id, estimate_point], expand: [estimate_point], order_by: -updated_at}}
      latest: {call: v1.workspaces.projects.workItems.list, args: {params: "{{ params | merge(per_page=100) }}"}}
      points: {let: "{{ latest.results | pluck('estimate_point') | select | selectattr('value') }}"}
      all:
        when: latest.next_page_results and wanted not in points | pluck(field)
        call: v1.workspaces.projects.workItems.iterate
        args: {params: "{{ params | merge(order_by='sequence_id') }}"}
        where: row.estimate_point and row.estimate_point.value
    result: "{{ (points + all | pluck('estimate_point')) | unique(attribute='id') }}"

  # Why Plane answered 400 to the `data` that was `sent`, as `text` with names in place of ids. Newer versions refuse
  # the `people` that older ones drop from the assignees.
  _rejection:
    input: [sent, data, names]
    steps:
      said: {let: "{{ (sent.details or {}) | json }}"}
      people: {each: "{{ data.assignees | default([]) }}", when: said | matches(item), let: "{{ item }}"}
    result:
      people: "{{ people }}"
      text: >-
        {% if people -%}
        Plane will not assign {{ people | named(names, '(a former member)') | sort | listed }}: guests and
        deactivated people are listed as members, but cannot be assigned.
        {%- else %}{{ sent.error | named(names) }}{% endif %}

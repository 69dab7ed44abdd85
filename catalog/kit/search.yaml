# Searching and counting items.
routines:
  # The matching items of one project or all, as sorted `rows`. `project` is a row, and `person` a user's id or null for nobody.
  # `gaps` are the projects that could not be read, and `skipped` those that have no such state, label, cycle or module.
  search:
    input:
      project?: _row
      person?: {like: _id, nullable: true}
      parent_id?: _id
      query?: string
      state_groups?: state_groups
      state?: string
      priority?: {items: priority}
      labels?: names
      cycle?: string
      module?: string
      parent?: key
      due_before?: date
      updated_since?: date
      completed_since?: date
      sort?: {enum: [updated, created, priority, due]}
      count_by?: {enum: [state, assignee, label, priority, project]}
    steps:
      mine: {when: not input.project, use: _my_projects}
      parent: {when: input.parent, use: issue, args: {key: "{{ input.parent }}"}}
      filters: {let: "{{ input | merge(parent=parent.id or input.parent_id) }}"}
      # v2's list lacks what these filters need. If it fails in any way, `rows` is absent and each project is read by v1.
      wide:
        when: not (input.query or input.cycle or input.module or input.updated_since or input.completed_since)
        use: _wide_items
        args: "{{ filters }}"
        catch: true
      parts:
        each: "{{ [input.project] if input.project else mine }}"
        use: _matching_items
        args: {project: "{{ item.id }}", filters: "{{ filters }}", rows: "{{ wide.value | where('project', '==', item.id) }}"}
        catch: true
      read: {let: "{{ parts | selectattr('value') }}"}
      failed: {let: "{{ parts | selectattr('error') | where('kind', '!=', 'no_match') }}"}
      ambiguous: {let: "{{ failed | where('kind', '==', 'ambiguous') }}"}
      no_answer:
        when: ambiguous or (parts and not read)
        fail: >-
          {% for same in ((ambiguous or failed or parts) | group('error'))[:5] -%}
          {{ same.rows | join(', ', attribute='item.identifier') ~ ': ' if mine }}{{ same.key }} {% endfor %}
      stale: {each: "{{ read | selectattr('value.gap') }}", let: "{{ item | merge(error=item.value.gap) }}"}
      first: {let: "{{ {'created': ['-created_at'], 'priority': ['priority'], 'due': ['target_date']}[input.sort] | default([]) }}"}
    result:
      rows: >-
        {{ read | pluck('value.rows') | flatten
           | order(*first, '-updated_at', '-sequence_id', priority=['urgent', 'high', 'medium', 'low', 'none']) }}
      projects: "{{ parts | pluck('item') | index('id') }}"
      labels: "{{ read | pluck('value.labels') | merge }}"
      gaps: "{{ failed + stale }}"
      skipped: "{{ parts | where('kind', '==', 'no_match') | pluck('item.identifier') }}"
    gaps: >-
      {% for same in (failed + stale) | group('error') %}{{ same.rows | join(', ', attribute='item.identifier') }}
      could not be read. {{ same.key }} {% endfor %}

  # With v2, one filtered list serves every project. Its rows are put in the form of v1's. Absent without v2.
  _wide_items:
    input: [project?, person?, state_groups?, priority?, parent?, due_before?]
    steps:
      v2: {use: _has_v2}
      fields:
        let: [id, sequence_id, name, project_id, state_id, priority, assignee_ids, label_ids, parent_id, target_date, created_at,
              is_draft, archived_at]
      rows:
        when: v2
        call: workspaces.workItems.iterate
        limit: 10000
        args:
          params:
            fields: "{{ fields }}"
            expand: [state]
            order_by: -updated_at
            per_page: 200
            project_id: "{{ input.project.id }}"
            assignee_id: "{{ input.person if input.person }}"
            assignee_id__isnull: "{{ true if input.person is none }}"
            state_group__in: "{{ input.state_groups if input.state_groups }}"
            priority__in: "{{ input.priority if input.priority }}"
            parent_id: "{{ input.parent }}"
            target_date__lte: "{{ input.due_before }}"
      too_many: {when: rows.more, fail: The list is longer than v2 pages.}
      other_form:
        each: "{{ rows }}"
        when: >-
          item is not mapping or (fields + ['state']) | reject('in', item)
          or [item.project_id, item.name, item.priority, item.created_at, item.target_date or '', item.parent_id or ''] | reject('string')
          or (item.state_id and (item.state is not mapping or ['id', 'name', 'group'] | reject('in', item.state)))
          or [item.assignee_ids, item.label_ids] | reject('sequence') or (item.assignee_ids + item.label_ids) | reject('string')
        fail: A row is not of the form that was asked for.
      items:
        each: "{{ rows }}"
        when: not (item.is_draft or item.archived_at or (item.state and item.state.group == 'triage'))
        # v2 never gives updated_at, so the position in its order stands in.
        let: >-
          {{ item | merge(project=item.project_id, assignees=item.assignee_ids, labels=item.label_ids, parent=item.parent_id,
                          updated_at=-position) }}
    result: "{{ items }}"

  # The items of one project that pass the `filters` of `search`. Community Edition cannot filter, so it is all done here.
  _matching_items:
    input: [project, filters, rows?]
    steps:
      want: {let: "{{ input.filters }}"}
      here: {let: {project: "{{ input.project }}"}}
      state: {resolve: state, name: "{{ want.state }}", args: "{{ here }}"}
      labels: {resolve: label, name: "{{ want.labels if want.labels }}", args: "{{ here }}"}
      cycle: {resolve: cycle, name: "{{ want.cycle }}", args: "{{ here }}"}
      module: {resolve: module, name: "{{ want.module }}", args: "{{ here }}"}
      # Every field costs Plane time on each row, so labels and descriptions are read only when needed.
      params:
        let:
          fields: [id, sequence_id, name, project, state, priority, assignees, parent, target_date, created_at, updated_at, completed_at,
                   "{{ 'labels' if labels or want.count_by == 'label' }}", "{{ 'description_html' if want.query }}"]
          expand: [state]
          order_by: sequence_id
      # A cycle or module is shorter than its project, so the first of them gives the rows.
      inside:
        each: "{{ [['cycle', cycle] if cycle, ['module', module] if module] }}"
        use: _group_items
        args: "{{ here | merge(type=item[0], group=item[1], params=params if position == 1) }}"
      outside:
        each: "{{ ['cycle' if cycle is none, 'module' if module is none] }}"
        use: _all_group_items
        args: "{{ here | merge(type=item) }}"
      # Naming `state` makes this wait for it, so that a project without that state is not read.
      read:
        when: input.rows is undefined and not inside and (state or not want.state)
        call: v1.workspaces.projects.workItems.iterate
        args: "{{ here | merge(params=params) }}"
        sync: updated_at
        catch: true
      unread: {when: read.error and read.partial is undefined, fail: "{{ read.error }}"}
      rows: {let: "{{ inside[0].rows if inside else input.rows | default(read.value) | default(read.partial) }}"}
      # Changing a state does not touch its items, so kept rows get their states from the lookup. Up to 25 rows are read anew each time.
      states: {when: "state or read.value | length > 25", rows: state, args: "{{ here }}"}
      found:
        let: >-
          {{ rows
            | where('assignees', '==' if want.person is none else 'has', [] if want.person is none else want.person)
            | where('priority', 'in', want.priority if want.priority)
            | where('parent', '==', want.parent)
            | where('target_date', '<', want.due_before)
            | where('updated_at', '>=', want.updated_since)
            | where('completed_at', '>=', want.completed_since)
            | where('labels', 'has', labels | pluck('id'))
            | where('id', 'in', inside[1].ids if inside | length > 1)
            | where('id', 'not in', outside | flatten | pluck('ids') | flatten if outside)
            | relink('state', states)
            | where('state.id', '==', state.id)
            | where('state.group', 'in', want.state_groups if want.state_groups)
            | containing(want.query, 'name', 'description_html') }}
      named: {when: want.count_by == 'label' and found, rows: label, ids: "{{ found | pluck('labels') | flatten }}", args: "{{ here }}"}
    result: {rows: "{{ found }}", labels: "{{ named.names }}", gap: "{{ read.error }}"}

  # {name, count} for each group of what `search` found, largest first. States and labels of one name count as one.
  _counts:
    input: [found, by, people?]
    steps:
      field: {let: "{{ {'state': 'state.name', 'assignee': 'assignees', 'label': 'labels'}[input.by] | default(input.by) }}"}
      names:
        let:
          assignee: "{{ input.people }}"
          label: "{{ input.found.labels }}"
          project: "{{ input.found.projects | items | map('last') | index('id', 'identifier') }}"
      groups:
        each: "{{ input.found.rows | group(field) }}"
        # A label that was deleted may still be on kept rows.
        when: item.key and (input.by != 'label' or item.key in names.label)
        let: "{{ item | merge(name=names[input.by][item.key] | default('(a former member)') if input.by in names else item.key) }}"
      totals: {each: "{{ groups | group('name') }}", let: {name: "{{ item.key }}", count: "{{ item.rows | sum(attribute='count') }}"}}
      rest: {let: "{{ input.found.rows | where('id', 'not in', groups | pluck('rows') | flatten | pluck('id')) | length }}"}
    result: "{{ totals | order('-count', 'name') + [{'name': '(none)', 'count': rest} if rest] }}"

  # The sub-items in the item's own project. No route lists them, and Plane 1.4 cannot order by parent, so the project is searched.
  _children:
    input: [issue, skip?]
    steps:
      project: {let: "{{ input.issue.project }}"}
      found: {use: search, args: {project: "{{ project }}", parent_id: "{{ input.issue.id }}"}}
      unread: {when: found.gaps, fail: "{{ found.gaps[0].error }}"}
      lines:
        each: "{{ found.rows | order('sequence_id') }}"
        let: "{{ project.identifier }}-{{ item.sequence_id }} | {{ item.state.name if item.state else 'no state' }} | {{ item.name }}"
    result: {lines: "{{ lines[input.skip or 0:] }}", count: "{{ lines | length }}"}

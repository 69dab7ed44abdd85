# The sections of plane_get_issue. Each gives its `rows` and `lines` after `skip`, and the `count` of all there are.
routines:
  # An item with all its names and its `estimate`, or else the intake request of that key.
  _issue_or_request:
    input: [key]
    steps:
      found: {use: issue, args: {expand: [state, assignees, labels, estimate_point]}, catch: [failed]}
      named: {when: found.error, use: _key, args: {text: "{{ key }}"}}
      request: {when: named.key or named.id, use: _intake_request, catch: true}
      missing:
        when: found.error and (not request.value.detail or request.value.status == 'accepted')
        fail: "{{ found.error }}"
      row:
        when: found.error
        use: _request_as_issue
        args: {request: "{{ request.value }}"}
        else: {let: "{{ found.value }}"}
    result: "{{ row | merge(estimate=(row.estimate_point | default or {}).value | default or none) }}"

  # The names of an item's modules.
  _modules_of:
    input: [issue]
    steps:
      all: {use: _all_group_items, args: {type: module, project: "{{ project.id }}"}}
    result: "{{ all | where('ids', 'has', issue.id) | pluck('name') | sort }}"

  # Twenty related items. A relation carries only ids, so each costs a request.
  _related:
    input: [issue, skip?]
    steps:
      relations: {use: _relations}
      others:
        each: "{{ relations[skip or 0:][:20] }}"
        use: _issue_by_id
        args:
          id: "{{ item.issue_id }}"
          project: "{{ item.project_id }}"
          likely: "{{ project.id }}"
          params: {fields: [id, sequence_id, name, state, project], expand: [state, project]}
        catch: [failed]
      rows:
        each: "{{ others }}"
        let:
          relation: "{{ item.item.type }}"
          key: "{{ item.value.project.identifier ~ '-' ~ item.value.sequence_id if item.value else none }}"
          state: "{{ item.value.state.name if item.value.state else none }}"
          title: "{{ item.value.name or none }}"
      lines:
        each: "{{ rows }}"
        let: >-
          {{ item.relation }} {{ [item.key, item.state or 'no state', item.title] | join(' | ') if item.key
                                 else 'an archived or hidden item' }}
    result: {rows: "{{ rows }}", lines: "{{ lines }}", count: "{{ relations | length }}"}

  # The web links, oldest first.
  _links:
    input: [issue, skip?]
    steps:
      all: {call: v1.workspaces.projects.workItems.links.iterate}
      rows:
        each: "{{ (all | order('created_at'))[skip or 0:] }}"
        let: "{{ item | merge(line=item.url ~ (' | ' ~ item.title if item.title)) }}"
    result:
      rows: "{{ rows | pick('url', 'title') }}"
      lines: "{{ rows | pluck('line') }}"
      count: "{{ all | length }}"

  # The attached files, oldest first. `files` have their ids too.
  _attachments:
    input: [issue, skip?]
    steps:
      all: {call: v1.workspaces.projects.workItems.attachments.list}
      files:
        each: "{{ (all | order('created_at'))[skip or 0:] }}"
        let:
          id: "{{ item.id }}"
          attributes: "{{ item.attributes }}"
          name: "{{ item.attributes.name }}"
          size: "{{ item.attributes.size | int }}"
          line: "{{ item.attributes.name }} | {{ item.attributes.size | int | plural('byte') }}"
    result:
      files: "{{ files }}"
      rows: "{{ files | pick('name', 'size') }}"
      lines: "{{ files | pluck('line') }}"
      count: "{{ all | length }}"

  # The changes that Plane logged, newest first.
  _history:
    input: [issue, skip?]
    steps:
      all:
        call: v1.workspaces.projects.workItems.activities.iterate
        args:
          params:
            fields: [id, verb, field, old_value, new_value, old_identifier, new_identifier, actor, created_at]
            expand: [actor]
      projects: {when: all, rows: project}
      members: {when: all, rows: member, args: {project: "{{ project }}"}}
      entries:
        each: "{{ (all | reverse)[skip or 0:] }}"
        use: _history_entry
        args: {row: "{{ item }}", people: "{{ members.names }}", visible: "{{ projects | pluck('identifier') }}"}
    result:
      rows: "{{ entries | pick('at', 'person', 'field', 'old', 'new') }}"
      lines: "{{ entries | pluck('line') }}"
      count: "{{ all | length }}"

  # One logged change. `people` are names by id, and `visible` the identifiers of the projects that may be shown.
  _history_entry:
    input: [row, people, visible]
    steps:
      by: {use: _byline}
      # The values of other fields are ids, file paths or whole documents.
      values:
        when: >-
          row.field in ['name', 'state', 'priority', 'assignees', 'labels', 'start_date', 'target_date', 'cycles',
                        'modules', 'link', 'intake']
          or row.field in ['parent', 'blocking', 'blocked_by', 'duplicate', 'relates_to']
          and not [row.old_value, row.new_value] | select | map('split', '-') | map('first') | reject('in', visible)
        let:
          old: "{{ people[row.old_identifier] | default(row.old_value) or '' }}"
          new: "{{ people[row.new_identifier] | default(row.new_value) or '' }}"
          # Plane logs each entry that a list gains or loses, and not the list.
          of_list: >-
            {{ row.field not in ['name', 'state', 'priority', 'start_date', 'target_date', 'cycles', 'parent',
                                 'intake'] }}
    result:
      at: "{{ by.at }}"
      person: "{{ by.person }}"
      field: "{{ row.field or row.verb }}"
      old: "{{ values.old or none }}"
      new: "{{ values.new or none }}"
      line: >-
        {{ by.minute }} {{ by.person }} | {{ row.field or row.verb }}
        {%- if values.of_list and not (values.old and values.new) -%}
        : {{ 'added' if values.new else 'removed' }} {{ (values.new or values.old) | cut(40) }}
        {%- elif values -%}
        : {{ values.old | cut(40) or '(none)' }} → {{ values.new | cut(40) or '(none)' }}
        {%- elif row.field %} {{ row.verb }}{% endif %}

  # Saves an inline image. Plane 1.3 serves it as an attachment, and newer ones may do so only as an asset.
  _save_image:
    input: [issue, asset, stem, dir?, inline?, keep?]
    steps:
      attached:
        call: v1.workspaces.projects.workItems.attachments.retrieve
        args: {attachment: "{{ asset }}"}
        save: &save
          {stem: "{{ stem }}", dir: "{{ dir }}", folder: "{{ issue.key }}", inline: "{{ inline }}", keep: "{{ keep }}"}
        catch: [400, 403, 404]
      plane: {when: attached.error, use: _edition}
      direct:
        when: plane and plane.edition != 'community'
        call: v1.workspaces.assets.retrieve
        save: *save
        catch: true
      neither:
        when: attached.error and not direct.value
        fail: "{{ direct.error if direct and not direct.status else attached.error }}"
    result: "{{ attached.value or direct.value }}"

# The built-in tools. docs/kit.md explains the language.
# Read a tool from `tools` at the end, and look up each `use` under `routines`.
extends: none
templates: ../templates

inputs:
  project: {type: string}
  key: {type: string}
  keys: {type: array, items: key, minItems: 1, maxItems: 50}
  title: {type: string, maxLength: 255}
  names: {type: array, items: string}
  priority: {type: string, enum: [urgent, high, medium, low, none]}
  state_groups: {type: array, items: {enum: [backlog, unstarted, started, completed, cancelled]}}
  date: {type: string, format: date}
  date_or_null: {like: date, nullable: true}
  format: {type: string, enum: [text, markdown]}
  url: {type: string, pattern: '^https?://\S+$'}
  limit: {type: integer, minimum: 1, maximum: 200}
  offset: {type: integer, minimum: 0}
  row_limit: {type: integer, minimum: 1, maximum: 1000}

lookups:
  project:
    call: v1.workspaces.projects.iterate
    args: {params: {fields: [id, identifier, name, is_member, archived_at, intake_view, timezone]}}
    match: [row.id, row.identifier, row.name]
    show: "{{ row.identifier }}"
    cache: 5m
  state:
    input: [project]
    call: v1.workspaces.projects.states.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name, group, sequence, default]}}
    match: [row.id, row.name]
    cache: 5m
  label:
    input: [project]
    call: v1.workspaces.projects.labels.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name]}}
    match: [row.id, row.name]
    cache: 5m
  member:
    input: [project?]
    use: people
    args: "{{ input }}"
    aliases: {me: {use: my_id}, none: null}
    match: [row.id, row.email, row.display_name, "row.first_name ~ ' ' ~ row.last_name", "'@' ~ row.display_name", "'@' ~ row.email"]
    show: "{{ row.display_name }} <{{ row.email }}>"
    print: [row.display_name, row.email]
  cycle:
    input: [project]
    call: v1.workspaces.projects.cycles.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name, start_date, end_date]}}
    aliases:
      current: {where: row.start_date and row.end_date and row.start_date | time <= now <= row.end_date | time}
      none: null
    match: [row.id, row.name, "row.name ~ ' (' ~ row.end_date | date | default('no dates') ~ ')'"]
    cache: 5m
  module:
    input: [project]
    call: v1.workspaces.projects.modules.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name]}}
    aliases: {none: null}
    match: [row.id, row.name, "row.name ~ ' (module)'"]
    cache: 5m
  intake_request:
    input: [projects]
    use: intake_requests
    args: "{{ input }}"
    match: [row.key, row.title]
    show: "{{ row.key }} {{ row.title }}"

routines:
  # ---- The instance and its people

  me:
    steps:
      user: {call: v1.users.me, cache: 5m}
    result: "{{ user }}"

  my_id:
    steps:
      me: {use: me}
    result: "{{ me.id }}"

  # true, false, or null if the probe settled nothing.
  has_v2:
    steps:
      probe: {call: users.me, cache: 1h, catch: true}
    result: "{{ true if probe.error is undefined else false if probe.status == 404 else none }}"

  # The members of a project, or of the workspace. A guest may list only those of their projects.
  people:
    input: [project?]
    steps:
      all: {when: not input.project, call: v1.workspaces.members.list, cache: 5m, catch: [forbidden]}
      joined: {when: all.error, use: my_projects}
      lists:
        each: "{{ [input.project] if input.project else joined | pluck('id') }}"
        call: v1.workspaces.projects.members.list
        args: {project: "{{ item }}"}
        cache: 5m
    result: "{{ lists[0] if input.project else all.value or lists | flatten | unique(attribute='id') }}"

  # Names for the people mentioned in some HTML. Absent, and free, if nobody is.
  mentioned:
    input: [project, html]
    steps:
      ids: {let: "{{ input.html | mentions }}"}
      people: {when: ids, rows: member, ids: "{{ ids }}", args: {project: "{{ input.project }}"}}
    result: "{{ people.names }}"

  # ---- Projects

  my_projects:
    steps:
      all: {rows: project}
    result: "{{ all | selectattr('is_member') | rejectattr('archived_at') | order('identifier') }}"

  # A project whose items can be read and written.
  project:
    input: [name]
    steps:
      found: {resolve: project, name: "{{ input.name }}"}
      archived: {when: found.archived_at, fail: "The project {{ found.identifier }} is archived. Restore it in Plane first."}
      closed: {when: not found.is_member, fail: "The key's user has not joined the project {{ found.identifier }}. Join it in Plane first."}
    result: "{{ found }}"

  # ---- Finding one item

  # {identifier, number, key} of a key or a web link. Absent for any other text.
  key:
    input: [text]
    steps:
      link: {let: "{{ input.text | trim | matches('^https?://.+/([^/]+)/browse/([^/?#]+)') | first }}"}
      elsewhere:
        when: link and workspace and link[0] != workspace
        fail: That link is to the workspace "{{ link[0] }}", not "{{ workspace }}". Send slug too.
      parts: {let: "{{ (link[1] or input.text) | trim | upper | matches('^([^ ./-]{1,12})-([0-9]{1,9})$') | first }}"}
    result: "{{ {'identifier': parts[0], 'number': parts[1] | int, 'key': parts[0] ~ '-' ~ parts[1] | int} if parts }}"

  # An item by key, link or title, with its `key` and `url`, and `project`, `parent` and `expand` expanded.
  issue:
    input: [key, expand?]
    steps:
      given: {use: key, args: {text: "{{ input.key }}"}}
      expand: {let: "{{ ['project', 'parent'] + input.expand }}"}
      by_key:
        when: given
        call: v1.workspaces.workItems.retrieveByIdentifier
        args: {identifier: "{{ given.key }}", params: {expand: "{{ expand }}"}}
        catch: [forbidden, not_found, refused]
      missing: {when: by_key.kind == 'not_found', use: no_such_issue, args: "{{ given }}"}
      # A key of no known project may be a title, such as UTF-8.
      titled: {when: not by_key.value, use: titled, args: {title: "{{ input.key }}", as_key: "{{ given }}", refusal: "{{ by_key.error }}"}}
      by_title:
        when: titled
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ titled.project_id }}", workItem: "{{ titled.id }}", params: {expand: "{{ expand }}"}}
      row: {let: "{{ by_key.value or by_title }}"}
      key: {let: "{{ row.project.identifier }}-{{ row.sequence_id }}"}
    result: "{{ row | merge(key=key, url=web_url ~ '/' ~ workspace ~ '/browse/' ~ key ~ '/') }}"

  no_such_issue:
    input: [identifier, key]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      missing:
        fail: "{{ input.key }} was not found. It does not exist, or it is archived, a draft, or waiting in intake. Search by its title."

  # The one search result with this whole title, or an error with the near ones.
  titled:
    input: [title, as_key?, refusal?]
    steps:
      hits: {call: v1.workspaces.workItems.search, args: {params: {search: "{{ input.title | trim }}", limit: 100000}}}
      exact: {let: "{{ hits.issues | where('name', '==', input.title | trim) }}"}
      same:
        each: "{{ exact or hits.issues | containing(input.title, 'name') }}"
        when: item.name | fold == input.title | fold
        let: "{{ item }}"
      # Search answers 200 for a wrong workspace, and a key's project may be the real mistake.
      workspace_exists: {when: not same, rows: project}
      project: {when: not same and input.as_key, use: project, args: {name: "{{ input.as_key.identifier }}"}}
      refused:
        when: project
        fail: >-
          {% if project.identifier == input.as_key.identifier %}{{ input.refusal }}{% else -%}
          Keys of {{ project.name }} start with {{ project.identifier }}. Send {{ project.identifier }}-{{ input.as_key.number }}.{% endif %}
      by_word:
        when: not same and not hits.issues and workspace_exists
        each: "{{ (input.title | matches('[^ [:punct:][:digit:]]{4,}'))[:3] }}"
        call: v1.workspaces.workItems.search
        args: {params: {search: "{{ item }}", limit: 50}}
      near: {let: "{{ same or (hits.issues or by_word | pluck('issues') | flatten | unique(attribute='id'))[:500] | closest(input.title, 'name') }}"}
      unclear:
        when: same | length != 1
        fail: |-
          {{ same | length ~ ' items have' if same else 'No item has' }} the key or title "{{ input.title | cut(80) }}". Send a key{{ ', such as one of these' if near }}.
          {% for hit in near[:8] %}
          {{ hit.project__identifier }}-{{ hit.sequence_id }} {{ hit.name }}
          {% endfor %}
    result: "{{ same[0] }}"

  # The key of an expanded `parent`, which is usually in the same project.
  parent_key:
    input: [parent, home]
    steps:
      projects: {when: input.parent and input.parent.project_id != input.home.id, rows: project}
      identifier: {when: input.parent, let: "{{ projects.names[input.parent.project_id] | default('?') if projects else input.home.identifier }}"}
    result: "{{ identifier ~ '-' ~ input.parent.sequence_id if input.parent }}"

  # ---- Text

  # An item's description as Markdown, and as much of it from `offset` as one reply shows.
  description:
    input: [issue, offset?]
    steps:
      people: {use: mentioned, args: {project: "{{ input.issue.project.id }}", html: "{{ input.issue.description_html }}"}}
      read: {let: "{{ input.issue.description_html | markdown(people) }}", catch: true}
      text: {let: "{{ read.value or '' }}"}
    result:
      people: "{{ people }}"
      length: "{{ text | length }}"
      shown: "{{ text[input.offset or 0:] | cut(10000) }}"
      error: "{{ read.error }}"

  comments:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.comments.iterate
        args:
          project: "{{ input.issue.project.id }}"
          workItem: "{{ input.issue.id }}"
          params: {fields: [id, comment_html, actor, created_at], expand: [actor]}
    result: "{{ rows | reverse | order('created_at') }}"

  # The comments as text, oldest first. A very long one is split, so that `offset` can reach all of it.
  discussion:
    input: [issue]
    steps:
      comments: {use: comments, args: "{{ input }}"}
      people:
        when: comments
        rows: member
        ids: "{{ comments | pluck('comment_html') | mentions }}"
        args: {project: "{{ input.issue.project.id }}"}
      before: {let: "{{ input.issue.description_html | images | length }}"}
      texts:
        each: "{{ comments }}"
        use: comment_text
        args: {row: "{{ item }}", people: "{{ people.names }}", images: "{{ previous.images or before }}"}
    result: {count: "{{ comments | length }}", entries: "{{ texts | pluck('entries') | flatten }}"}

  # `images` counts the images before this comment, and in the result those up to its end.
  comment_text:
    input: [row, people, images]
    steps:
      row: {let: "{{ input.row }}"}
      author: {let: "{{ input.people[row.actor.id] | default(row.actor.email) if row.actor else 'someone' }}"}
      text: {let: "{{ row.comment_html | markdown(input.people, input.images + 1) }}", catch: true}
      entries:
        each: "{{ ('(Not shown. ' ~ text.error ~ ')' if text.error else text.value) | pieces(4000) }}"
        let: "{{ author }}, {{ row.created_at[:16] | replace('T', ' ') }}{{ ', continued' if position > 1 }}:\n{{ item | indent(2, true) }}"
    result: {entries: "{{ entries }}", images: "{{ input.images + row.comment_html | images | length }}"}

  # Posts `html`, which the `html` filter makes from text.
  comment:
    input: [issue, html]
    steps:
      posted:
        call: v1.workspaces.projects.workItems.comments.create
        args: {project: "{{ input.issue.project.id }}", workItem: "{{ input.issue.id }}", data: {comment_html: "{{ input.html }}"}}
        note: "commented on {{ input.issue.key }}"
    result: "{{ posted }}"

  # True if the link was added, false if the item had it.
  link:
    input: [issue, url, title?]
    steps:
      posted:
        call: v1.workspaces.projects.workItems.links.create
        args:
          project: "{{ input.issue.project.id }}"
          workItem: "{{ input.issue.id }}"
          data: {url: "{{ input.url }}", title: "{{ input.title }}"}
        catch: [400]
        note: "linked {{ input.issue.key }} to {{ input.url }}"
      rejected: {when: posted.error and 'already exists' not in posted.error, fail: "The link was not added. {{ posted.error }}"}
    result: "{{ posted.error is undefined }}"

  # ---- Cycles and modules. `kind` is `cycles` or `modules`.

  # An item never says which cycle or module it is in, so each has to be asked for its items.
  group_items:
    input: [kind, project, group, params?]
    steps:
      rows:
        call: "v1.workspaces.projects.{{ input.kind }}.workItems.iterate"
        allow: read
        args: "{{ {'project': input.project, input.kind[:-1]: input.group.id, 'params': input.params or {'fields': ['id']} } }}"
    result: "{{ input.group | merge(rows=rows, ids=rows | pluck('id')) }}"

  # Those that have items now, newest first. Archived ones keep theirs.
  filled_groups:
    input: [kind, project]
    steps:
      lists:
        each: ["{{ input.kind }}", "{{ input.kind }}.archived"]
        call: "v1.workspaces.projects.{{ item }}.iterate"
        allow: read
        args: {project: "{{ input.project }}", params: {fields: [id, name, total_issues, created_at]}}
    result: "{{ lists | flatten | selectattr('total_issues') | order('-created_at') }}"

  # The cycle of an item, asking at most `most` cycles. `unsure` says that some were left unasked.
  cycle_of:
    input: [issue, most?]
    steps:
      cycles: {use: filled_groups, args: {kind: cycles, project: "{{ input.issue.project.id }}"}}
      asked:
        each: "{{ cycles[:input.most or none] }}"
        use: group_items
        args: {kind: cycles, project: "{{ input.issue.project.id }}", group: "{{ item }}"}
        until: input.issue.id in result.ids
      found: {let: "{{ asked | where('ids', 'has', input.issue.id) | first }}"}
      named: {when: found, rows: cycle, args: {project: "{{ input.issue.project.id }}"}}
    result:
      id: "{{ found.id }}"
      name: "{{ named.names[found.id] | default(found.name) }}"
      unsure: "{{ not found and asked | length < cycles | length }}"

  # Puts items into one cycle or module, in one request. Each move is {kind, project, group, name, id, key}.
  join:
    input: [moves]
    steps:
      to: {let: "{{ input.moves[0] }}"}
      links:
        call: "v1.workspaces.projects.{{ to.kind }}s.workItems.add"
        allow: write
        args: "{{ {'project': to.project, to.kind: to.group, 'workItemIds': input.moves | pluck('id')} }}"
      missed:
        let: "{{ input.moves | where('id', 'not in', links | pluck('issue')) | pluck('key') }}"
        note: "{% for key in input.moves | pluck('key') if key not in result %}{{ key }} {% if loop.last %}put in the {{ to.kind }} {{ to.name }}{% endif %}{% endfor %}"
      ignored: {when: missed, fail: "Plane accepted the request, but did not put {{ missed | join(', ') }} in the {{ to.kind }} {{ to.name }}."}

  # The moves of many items, one request per group. Gives each group's error by its id.
  join_all:
    input: [moves]
    steps:
      joined: {each: "{{ input.moves | group('group') }}", use: join, args: {moves: "{{ item.rows }}"}, catch: true}
    result: "{{ joined | index('item.key', 'error') }}"

  # ---- Searching

  # The matching items of one project or all, sorted, with the projects that could not be read.
  # `person` is a user id, or null for nobody. Community Edition cannot filter, so all is done here.
  search:
    input: [project?, person?, query?, state_groups?, state?, priority?, labels?, cycle?, module?, parent?, due_before?, updated_since?, completed_since?, sort?, count_by?]
    steps:
      mine: {when: not input.project, use: my_projects}
      parent: {when: input.parent, use: issue, args: {key: "{{ input.parent }}"}}
      wide:
        when: not (input.query or input.cycle or input.module or input.updated_since or input.completed_since)
        use: wide_items
        args: "{{ input | merge(parent=parent.id) }}"
        catch: true
      parts:
        each: "{{ [input.project] if input.project else mine }}"
        use: matching_items
        args: "{{ input | merge(project=item, parent=parent.id, rows=wide.value | where('project', '==', item.id)) }}"
        catch: true
      # A state, label, cycle or module need not exist in every project.
      failed: {let: "{{ parts | selectattr('error') | where('kind', '!=', 'no_match') }}"}
      nothing_read:
        when: parts and not parts | selectattr('value')
        fail: "{{ (failed or parts)[0].error }}"
      stale: {each: "{{ parts | selectattr('value.gap') }}", let: "{{ item | merge(error=item.value.gap, partly=true) }}"}
      order:
        let: "{{ {'created': ['-created_at'], 'priority': ['priority'], 'due': ['target_date']}[input.sort] | default([]) }}"
    result:
      rows: "{{ parts | pluck('value.rows') | flatten | order(*order, '-updated_at', '-sequence_id', priority=['urgent', 'high', 'medium', 'low', 'none']) }}"
      projects: "{{ parts | pluck('item') | index('id') }}"
      labels: "{{ parts | pluck('value.labels') | merge }}"
      gaps: "{{ failed + stale }}"

  # With v2, one filtered list serves every project. Its rows are put in the form of v1's.
  wide_items:
    input: [project?, person?, state_groups?, priority?, parent?, due_before?]
    steps:
      v2: {use: has_v2}
      rows:
        when: v2
        call: workspaces.workItems.iterate
        limit: 10000
        args:
          params:
            fields: [id, sequence_id, name, project_id, state_id, priority, assignee_ids, label_ids, parent_id, target_date, created_at, is_draft, archived_at]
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
      # v2 never gives updated_at, so the position in its order stands in. A reply of another form falls back to v1.
      other_form: {when: "rows and (rows[0].state | default) is undefined", fail: The rows have no state.}
      items:
        each: "{{ rows }}"
        when: not (item.is_draft or item.archived_at or item.state.group == 'triage')
        let: "{{ item | merge(project=item.project_id, assignees=item.assignee_ids, labels=item.label_ids, parent=item.parent_id, updated_at=-position) }}"
    result: "{{ items }}"

  matching_items:
    input: [project, rows?, person?, query?, state_groups?, state?, priority?, labels?, cycle?, module?, parent?, due_before?, updated_since?, completed_since?, count_by?]
    steps:
      here: {let: {project: "{{ input.project.id }}"}}
      state: {resolve: state, name: "{{ input.state }}", args: "{{ here }}"}
      labels: {resolve: label, name: "{{ input.labels if input.labels }}", args: "{{ here }}"}
      cycle: {resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      module: {resolve: module, name: "{{ input.module }}", args: "{{ here }}"}
      # Every field costs Plane time on each row, so labels and descriptions are read only when needed.
      params:
        let:
          fields: >-
            {{ ['id', 'sequence_id', 'name', 'project', 'state', 'priority', 'assignees', 'parent', 'target_date', 'created_at', 'updated_at', 'completed_at',
                'labels' if labels or input.count_by == 'label', 'description_html' if input.query] }}
          expand: [state]
          order_by: sequence_id
      groups:
        each: "{{ [['cycles', cycle] if cycle, ['modules', module] if module] }}"
        use: group_items
        args: "{{ here | merge(kind=item[0], group=item[1], params=params if position == 1) }}"
      outside: {each: "{{ ['cycles' if cycle is none, 'modules' if module is none] }}", use: grouped_ids, args: "{{ here | merge(kind=item) }}"}
      read:
        when: input.rows is undefined and not groups and (state or not input.state)
        call: v1.workspaces.projects.workItems.iterate
        args: "{{ here | merge(params=params) }}"
        sync: updated_at
        catch: true
      unread: {when: read.error and read.partial is undefined, fail: "{{ read.error }}"}
      rows: {let: "{{ groups[0].rows if groups else input.rows | default(read.value) | default(read.partial) }}"}
      # Renaming a state does not touch its items, so old rows get their states from the lookup.
      states: {when: "(read.value.age or 0) > 300", rows: state, args: "{{ here }}"}
      found:
        let: >-
          {{ rows
            | where('assignees', '==' if input.person is none else 'has', [] if input.person is none else input.person)
            | where('priority', 'in', input.priority if input.priority)
            | where('parent', '==', input.parent)
            | where('target_date', '<', input.due_before)
            | where('updated_at', '>=', input.updated_since)
            | where('completed_at', '>=', input.completed_since)
            | where('labels', 'has', labels | pluck('id'))
            | where('id', 'in', groups[1].ids if groups | length > 1)
            | where('id', 'not in', outside | flatten if outside)
            | relink('state', states)
            | where('state.id', '==', state.id)
            | where('state.group', 'in', input.state_groups if input.state_groups)
            | containing(input.query, 'name', 'description_html') }}
      all_labels: {when: input.count_by == 'label' and found, rows: label, ids: "{{ found | pluck('labels') | flatten }}", args: "{{ here }}"}
    result: {rows: "{{ found }}", labels: "{{ all_labels.names }}", gap: "{{ read.error }}"}

  # The ids of the items that are in any cycle, or in any module.
  grouped_ids:
    input: [kind, project]
    steps:
      groups: {use: filled_groups, args: "{{ input }}"}
      members: {each: "{{ groups }}", use: group_items, args: "{{ input | merge(group=item) }}"}
    result: "{{ members | pluck('ids') | flatten }}"

  # ---- Creating and updating. A plan resolves every name and writes nothing.

  # The fields that a create and an update share, by id, with the names to report them by.
  fields:
    input: [project, title?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?]
    steps:
      here: {let: {project: "{{ input.project.id }}"}}
      state: {resolve: state, name: "{{ input.state }}", args: "{{ here }}"}
      assignees: {resolve: member, name: "{{ input.assignees }}", args: "{{ here }}"}
      labels: {resolve: label, name: "{{ input.labels }}", args: "{{ here }}"}
      cycle: {resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      module: {resolve: module, name: "{{ input.module }}", args: "{{ here }}"}
      parent: {when: input.parent, use: issue, args: {key: "{{ input.parent }}"}}
      cycles: {when: cycle, rows: cycle, args: "{{ here }}"}
      modules: {when: module, rows: module, args: "{{ here }}"}
      foreign:
        when: parent and parent.project.id != input.project.id
        fail: "The parent must be in {{ input.project.identifier }} too, and {{ parent.key }} is not."
      ended:
        when: cycle and cycle.end_date and cycle.end_date | time < now
        fail: "The cycle {{ cycles.names[cycle.id] }} has ended, and Plane adds nothing to it. Choose another."
    result:
      data:
        name: "{{ input.title | trim }}"
        state: "{{ state.id }}"
        priority: "{{ input.priority }}"
        assignees: "{{ assignees | pluck('id') }}"
        labels: "{{ labels | pluck('id') }}"
        start_date: "{{ input.start_date }}"
        target_date: "{{ input.target_date }}"
        parent: "{{ parent.id }}"
      parent: "{{ parent }}"
      cycle: "{{ cycle and here | merge(kind='cycle', group=cycle.id, name=cycles.names[cycle.id]) }}"
      module: "{{ module and here | merge(kind='module', group=module.id, name=modules.names[module.id]) }}"

  # Names by id for the fields of `row`, as templates/fields.j2 wants them.
  field_names:
    input: [project, row, wanted, parents]
    steps:
      here: {let: {project: "{{ input.project }}"}}
      states: {when: "'state' in input.wanted", rows: state, ids: "{{ input.row.state }}", args: "{{ here }}"}
      people: {when: "'assignees' in input.wanted", rows: member, args: "{{ here }}"}
      labels: {when: "'labels' in input.wanted", rows: label, ids: "{{ input.row.labels }}", args: "{{ here }}"}
    result:
      state: "{{ states.names }}"
      assignees: "{{ people.names }}"
      labels: "{{ labels.names }}"
      parent: "{{ input.parents | select | index('id', 'key') }}"

  dates_in_order:
    input: [start_date?, target_date?]
    steps:
      backwards:
        when: input.start_date and input.target_date and input.start_date > input.target_date
        fail: "The start date {{ input.start_date }} would be after the target date {{ input.target_date }}. Change one of them."

  plan_create:
    input: [project, title, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?]
    steps:
      dates: {use: dates_in_order, args: "{{ input }}"}
      fields: {use: fields, args: "{{ input }}"}
      me: {when: input.assignees is undefined, use: my_id}
      data: {let: "{{ fields.data | merge(assignees=[me] if me, description_html=input.description | html(format=input.format)) }}"}
      names:
        use: field_names
        args: {project: "{{ input.project.id }}", row: "{{ data }}", wanted: [state, assignees, "{{ 'labels' if data.labels }}"], parents: ["{{ fields.parent }}"]}
    result:
      project: "{{ input.project }}"
      data: "{{ data }}"
      names: "{{ names }}"
      moves: "{{ [fields.cycle, fields.module] | select }}"

  # Creates a planned item. Its `moves` are left to `join`.
  apply_create:
    input: [project, data, names, moves]
    steps:
      sent:
        call: v1.workspaces.projects.workItems.create
        args: {project: "{{ input.project.id }}", data: "{{ input.data }}"}
        catch: [unstored]
      created: {let: "{{ sent.value or sent.partial }}"}
      key: {let: "{{ input.project.identifier }}-{{ created.sequence_id }}", note: "created {{ result }}, which must not be created again"}
      accepted: {let: "{{ input.data.assignees | select('in', created.assignees) }}"}
      # Plane adds the project's default assignee to an item that has none.
      corrected:
        when: created.assignees | length > accepted | length
        call: v1.workspaces.projects.workItems.update
        args: {project: "{{ input.project.id }}", workItem: "{{ created.id }}", data: {assignees: "{{ accepted }}"}}
        before: "{{ created }}"
        note: ""
      stored: {let: "{{ corrected or created }}"}
      dropped:
        when: sent.error and (not corrected or accepted != input.data.assignees)
        fail: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, stored, input.names) or sent.error }}"
      moves: {each: "{{ input.moves }}", let: "{{ item | merge(id=stored.id, key=key) }}"}
    result: {key: "{{ key }}", url: "{{ web_url }}/{{ workspace }}/browse/{{ key }}/", row: "{{ stored }}", names: "{{ input.names }}", moves: "{{ moves }}"}

  # One whole create. Gives {key, url, row}.
  create_issue:
    input: [project, title, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?]
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      plan: {use: plan_create, args: "{{ input | merge(project=project) }}"}
      created: {use: apply_create, args: "{{ plan }}"}
      joined: {each: "{{ created.moves }}", use: join, args: {moves: ["{{ item }}"]}}
    result: "{{ created }}"

  # Refuses a change that asks for nothing, or contradicts itself.
  consistent:
    input: [title?, description?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?, add_labels?, remove_labels?, add_assignees?, remove_assignees?, comment?, link?, clear?]
    steps:
      empty: {when: not input, fail: There is nothing to change. Send at least one field.}
      both:
        each: [[labels, add_labels], [labels, remove_labels], [assignees, add_assignees], [assignees, remove_assignees]]
        when: input[item[0]] is defined and input[item[1]]
        fail: "{{ item[0] }} replaces the whole list, so it cannot go with {{ item[1] }}. Send one of them."
      set_and_cleared:
        each: "{{ input.clear }}"
        when: input[item]
        fail: "{{ item }} is both set and cleared. Send one of the two."
      dates: {use: dates_in_order, args: "{{ input }}"}

  # A list of ids with some names added and others removed. Absent if neither is asked for.
  edited_list:
    input: [old, add?, remove?, what]
    steps:
      both:
        when: input.add | select('in', input.remove) | length
        fail: "The same {{ input.what }} is both added and removed. Send it in one of the two."
    result: "{{ (input.old + input.add) | unique | reject('in', input.remove) if input.add or input.remove }}"

  no_loop:
    input: [issue, parent]
    steps:
      ancestors:
        when: input.parent.parent and input.parent.parent.id != input.issue.id
        each: "{{ range(40) }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ (previous.value or input.parent).parent.project_id }}"
          workItem: "{{ (previous.value or input.parent).parent.id }}"
          params: {fields: [id, parent], expand: [parent]}
        catch: [not_found, forbidden]
        until: not result.value.parent or result.value.parent.id == input.issue.id
      top: {let: "{{ (ancestors | last).value if ancestors else input.parent }}"}
      loop:
        when: input.parent.id == input.issue.id or top.parent
        fail: "{{ input.parent.key }} cannot be the parent of {{ input.issue.key }}: an item would be its own ancestor."

  plan_update:
    input: [issue, title?, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?, add_labels?, remove_labels?, add_assignees?, remove_assignees?, clear?]
    steps:
      issue: {let: "{{ input.issue }}"}
      here: {let: {project: "{{ issue.project.id }}"}}
      old: {let: "{{ issue | merge(parent=issue.parent.id if issue.parent else none) }}"}
      fields: {use: fields, args: "{{ input | merge(project=issue.project) }}"}
      add_labels: {resolve: label, name: "{{ input.add_labels }}", args: "{{ here }}"}
      remove_labels: {resolve: label, name: "{{ input.remove_labels }}", args: "{{ here }}"}
      add_people: {resolve: member, name: "{{ input.add_assignees }}", args: "{{ here }}"}
      remove_people: {resolve: member, name: "{{ input.remove_assignees }}", args: "{{ here }}"}
      labels:
        when: add_labels or remove_labels
        use: edited_list
        args: {what: label, old: "{{ old.labels }}", add: "{{ add_labels | pluck('id') }}", remove: "{{ remove_labels | pluck('id') }}"}
      people:
        when: add_people or remove_people
        use: edited_list
        args: {what: person, old: "{{ old.assignees }}", add: "{{ add_people | pluck('id') }}", remove: "{{ remove_people | pluck('id') }}"}
      description: {when: input.description, use: description, args: {issue: "{{ issue }}"}}
      unseen:
        when: description and description.shown | length < description.length
        fail: "The description of {{ issue.key }} is too long to have been read whole, so replacing it could lose text. Use plane_edit_description."
      cleared:
        let:
          description_html: "{{ '<p></p>' if 'description' in input.clear }}"
          start_date: "{{ none if 'start_date' in input.clear }}"
          target_date: "{{ none if 'target_date' in input.clear }}"
          parent: "{{ none if 'parent' in input.clear }}"
      html: {when: description, let: "{{ input.description | html(format=input.format, old=old.description_html, people=description.people) }}"}
      wanted: {let: "{{ fields.data | merge(cleared, labels=labels, assignees=people, description_html=html) }}"}
      dates: {when: wanted.start_date or wanted.target_date, use: dates_in_order, args: "{{ old | merge(wanted) }}"}
      ancestry: {when: fields.parent, use: no_loop, args: {issue: "{{ issue }}", parent: "{{ fields.parent }}"}}
      # Only what differs is sent, so that sending a change again changes nothing.
      data: {let: "{{ wanted | unlike(old) }}"}
      old_parent: {when: data.parent is defined, use: parent_key, args: {parent: "{{ issue.parent }}", home: "{{ issue.project }}"}}
      names:
        use: field_names
        args: "{{ here | merge(row=old, wanted=data | list, parents=[fields.parent, {'id': old.parent, 'key': old_parent} if old_parent]) }}"
      places:
        use: plan_moves
        args:
          issue: "{{ issue }}"
          cycle: "{{ none if 'cycle' in input.clear else fields.cycle }}"
          module: "{{ none if 'module' in input.clear else fields.module }}"
    result: "{{ places | merge(old=old, data=data, names=names) }}"

  # Where an item must go, and what it must leave. Null is no cycle, or no module.
  plan_moves:
    input: [issue, cycle?, module?]
    steps:
      here: {let: {project: "{{ input.issue.project.id }}"}}
      # Joining a cycle leaves the old one by itself, so naming it is worth only a few requests.
      was: {when: input.cycle is defined, use: cycle_of, args: {issue: "{{ input.issue }}", most: "{{ 6 if input.cycle }}"}}
      filled: {when: input.module is none, use: filled_groups, args: "{{ here | merge(kind='modules') }}"}
      modules:
        each: "{{ [{'id': input.module.group}] if input.module else filled }}"
        use: group_items
        args: "{{ here | merge(kind='modules', group=item) }}"
      holding: {let: "{{ modules | where('ids', 'has', input.issue.id) }}"}
      mover: {let: {id: "{{ input.issue.id }}", key: "{{ input.issue.key }}"}}
      old_cycle: {let: "{{ was.name or ('(none, or an older one)' if was.unsure else '(none)') }}"}
    result:
      moves:
        - "{{ input.cycle | merge(mover, says='cycle: ' ~ old_cycle ~ ' → ' ~ input.cycle.name) if input.cycle and was.id != input.cycle.group }}"
        - "{{ input.module | merge(mover, says='module: added to ' ~ input.module.name) if input.module and not holding }}"
      leave_cycle: "{{ was if input.cycle is none and was.id }}"
      leave_modules: "{{ holding if input.module is none }}"

  # Writes a planned update, and gives its changes as lines. Its `moves` are left to `join`.
  apply_update:
    input: [old, data, names, leave_cycle?, leave_modules?]
    steps:
      ids: {let: {project: "{{ input.old.project.id }}", workItem: "{{ input.old.id }}"}}
      sent:
        when: input.data
        call: v1.workspaces.projects.workItems.update
        args: "{{ ids | merge(data=input.data) }}"
        before: "{{ input.old }}"
        catch: [unstored]
      stored: {let: "{{ sent.value or sent.partial }}"}
      changes:
        when: stored
        let: "{% from 'fields.j2' import changes %}{{ changes(input.data, input.old, stored, input.names) }}"
        note: "{{ input.old.key ~ ' ' ~ result | lines | join(', ') if result }}"
      dropped:
        when: sent.error
        fail: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, stored, input.names, input.old) or sent.error }}"
      left_cycle:
        when: input.leave_cycle
        call: v1.workspaces.projects.cycles.workItems.remove
        args: "{{ ids | merge(cycle=input.leave_cycle.id) }}"
        note: "{{ input.old.key }} taken out of the cycle {{ input.leave_cycle.name }}"
      left_modules:
        each: "{{ input.leave_modules }}"
        call: v1.workspaces.projects.modules.workItems.remove
        args: "{{ ids | merge(module=item.id) }}"
        note: "{{ input.old.key }} taken out of the module {{ item.name }}"
    result: >-
      {{ changes | lines + ['cycle: ' ~ input.leave_cycle.name ~ ' → (none)' if input.leave_cycle,
                            'module: ' ~ input.leave_modules | pluck('name') | listed ~ ' → (none)' if input.leave_modules] }}

  # One whole update. Gives {key, changes}.
  update_issue:
    input: [key, title?, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?, cycle?, module?, add_labels?, remove_labels?, add_assignees?, remove_assignees?, comment?, link?, clear?]
    steps:
      checked: {use: consistent, args: "{{ input }}"}
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: plan_update, args: "{{ input | merge(issue=issue) }}"}
      html: {let: "{{ input.comment | html(format=input.format) }}"}
      changes: {use: apply_update, args: "{{ plan }}"}
      joined: {each: "{{ plan.moves }}", use: join, args: {moves: ["{{ item }}"]}}
      linked: {when: input.link, use: link, args: {issue: "{{ issue }}", url: "{{ input.link }}"}}
      commented: {when: html, use: comment, args: {issue: "{{ issue }}", html: "{{ html }}"}}
    result:
      key: "{{ issue.key }}"
      changes: "{{ changes + plan.moves | pluck('says') + [('link: added ' if linked else 'link: already there, ') ~ input.link if input.link, 'comment: added' if html] }}"

  # Items for many keys, by key. One page of a project's newest items saves a request for each.
  listed_issues:
    input: [keys, lists]
    steps:
      keys: {each: "{{ input.keys }}", use: key, args: {text: "{{ item }}"}, catch: true}
      pages:
        each: "{{ keys | pluck('value') | group('identifier') | where('count', '>', 2) }}"
        use: numbered_issues
        args: {identifier: "{{ item.key }}", numbers: "{{ item.rows | pluck('number') | unique }}", lists: "{{ input.lists }}"}
        catch: true
    result: "{{ pages | pluck('value') | flatten }}"

  numbered_issues:
    input: [identifier, numbers, lists]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      rows:
        call: v1.workspaces.projects.workItems.iterate
        args:
          project: "{{ project.id }}"
          params:
            fields: "{{ ['id', 'sequence_id', 'state', 'priority', 'start_date', 'target_date', 'parent'] + input.lists }}"
            expand: [parent]
            order_by: -sequence_id
        where: row.sequence_id in input.numbers
        # Far down a large project, asking for each key is cheaper than paging on.
        until: row.sequence_id <= input.numbers | min or position >= 1000 * (input.numbers | length // 3)
      issues: {each: "{{ rows }}", let: "{{ item | merge(project=project, key=project.identifier ~ '-' ~ item.sequence_id) }}"}
    result: "{{ issues }}"

  plan_listed:
    input: [key, listed, change]
    steps:
      given: {use: key, args: {text: "{{ input.key }}"}}
      known: {when: given, let: "{{ input.listed | where('key', '==', given.key) | first }}"}
      fetched: {when: not known, use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: plan_update, args: "{{ input.change | merge(issue=known or fetched) }}"}
    result: "{{ plan }}"

  # ---- The sections of plane_get_issue

  children:
    input: [issue]
    steps:
      # No route lists children. In this order, the items without a parent come last.
      rows:
        call: v1.workspaces.projects.workItems.iterate
        args: {project: "{{ input.issue.project.id }}", params: {fields: [id, sequence_id, name, state, parent], order_by: parent_id}}
        where: row.parent == input.issue.id
        until: row.parent is none
      states: {when: rows, rows: state, ids: "{{ rows | pluck('state') }}", args: {project: "{{ input.issue.project.id }}"}}
      lines:
        each: "{{ rows | order('sequence_id') }}"
        let: "{{ input.issue.project.identifier }}-{{ item.sequence_id }} | {{ states.names[item.state] | default('no state') }} | {{ item.name }}"
    result: "{{ lines }}"

  # Each relation as {type, project_id, issue_id}.
  relations:
    input: [issue]
    steps:
      lists:
        call: v1.workspaces.projects.workItems.relations.list
        args: {project: "{{ input.issue.project.id }}", workItem: "{{ input.issue.id }}"}
      typed: {each: "{{ lists | list }}", use: typed_relations, args: {type: "{{ item }}", rows: "{{ lists[item] }}"}}
    result: "{{ typed | flatten }}"

  typed_relations:
    input: [type, rows]
    steps:
      rows: {each: "{{ input.rows }}", let: "{{ item | merge(type=input.type) }}"}
    result: "{{ rows }}"

  # Relations carry only ids, so each costs a request.
  related:
    input: [issue]
    steps:
      relations: {use: relations, args: "{{ input }}"}
      others:
        each: "{{ relations[:20] }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ item.project_id }}"
          workItem: "{{ item.issue_id }}"
          params: {fields: [id, sequence_id, name, state, project], expand: [state, project]}
        catch: [not_found, forbidden]
      lines:
        each: "{{ others }}"
        let: >-
          {{ item.item.type }} {% if item.value %}{{ item.value.project.identifier }}-{{ item.value.sequence_id }}
          | {{ item.value.state.name }} | {{ item.value.name }}{% else %}an item that is archived, or in a project not joined{% endif %}
    result: {lines: "{{ lines }}", count: "{{ relations | length }}"}

  attachments:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.attachments.list
        args: {project: "{{ input.issue.project.id }}", workItem: "{{ input.issue.id }}"}
    result: "{{ rows | order('created_at') }}"

  # ---- Relations and intake

  relate:
    input: [issue, relation, to]
    steps:
      found: {each: "{{ input.to }}", use: issue, args: {key: "{{ item }}"}}
      known: {use: relations, args: {issue: "{{ input.issue }}"}}
      itself: {when: "input.issue.id in found | pluck('id')", fail: "{{ input.issue.key }} cannot be related to itself."}
      # Plane keeps one relation per pair, ignores a second, and its API cannot remove one.
      other_type:
        each: "{{ known | where('type', '!=', input.relation) | where('issue_id', 'in', found | pluck('id')) }}"
        fail: "{{ input.issue.key }} already has the relation {{ item.type }} to {{ (found | index('id'))[item.issue_id].key }}. Remove that in Plane first."
      new: {let: "{{ found | unique(attribute='id') | where('id', 'not in', known | pluck('issue_id')) }}"}
      posted:
        when: new
        call: v1.workspaces.projects.workItems.relations.create
        args:
          project: "{{ input.issue.project.id }}"
          workItem: "{{ input.issue.id }}"
          data: {relation_type: "{{ input.relation }}", issues: "{{ new | pluck('id') }}"}
        catch: [unknown_outcome]
      after: {when: new, use: relations, args: {issue: "{{ input.issue }}"}}
      missed:
        let: "{{ new | where('id', 'not in', after | where('type', '==', input.relation) | pluck('issue_id')) }}"
        note: "{{ 'related ' ~ new | where('id', 'not in', result | pluck('id')) | pluck('key') | join(', ') if result | length < new | length }}"
      ignored: {when: missed, fail: "Plane has no such relation to {{ missed | pluck('key') | join(', ') }} after the request. {{ posted.error }}"}
    result: {found: "{{ found | unique(attribute='id') }}", new: "{{ new | pluck('id') }}"}

  intake_requests:
    input: [projects]
    steps:
      lists:
        each: "{{ input.projects }}"
        call: v1.workspaces.projects.intakes.iterate
        args: {project: "{{ item.id }}", params: {fields: [id, issue, issue_detail, status, project, created_at]}}
      rows:
        each: "{{ lists | flatten | order('created_at') }}"
        let:
          id: "{{ item.issue }}"
          key: "{{ (input.projects | index('id'))[item.project].identifier }}-{{ item.issue_detail.sequence_id }}"
          title: "{{ item.issue_detail.name }}"
          priority: "{{ item.issue_detail.priority }}"
          project: "{{ item.project }}"
          created_at: "{{ item.created_at }}"
          status: "{{ {-2: 'pending', -1: 'declined', 0: 'pending', 1: 'accepted', 2: 'a duplicate'}[item.status] }}"
    result: "{{ rows }}"

  intake_request:
    input: [key]
    steps:
      given: {use: key, args: {text: "{{ input.key }}"}}
      one: {when: given, use: project, args: {name: "{{ given.identifier }}"}}
      all: {when: not given, use: my_projects}
      found:
        resolve: intake_request
        name: "{{ given.key or input.key }}"
        args: {projects: "{{ [one] if one else all | selectattr('intake_view') }}"}
    result: "{{ found }}"

  triage:
    input: [request, decision]
    steps:
      wanted: {let: "{{ 'accepted' if input.decision == 'accept' else 'declined' }}"}
      in_project:
        when: input.request.status == 'accepted' and wanted != 'accepted'
        fail: It was accepted already, and is an ordinary item now. Cancel it instead.
      sent:
        when: input.request.status != wanted
        call: v1.workspaces.projects.intakes.update
        args: {project: "{{ input.request.project }}", intake: "{{ input.request.id }}", data: {status: "{{ 1 if wanted == 'accepted' else -1 }}"}}
        catch: [unstored, forbidden]
      ignored:
        when: sent.error
        fail: "It is still {{ input.request.status }}: only an admin of the project may {{ input.decision }} a request."
    result: "{{ wanted if sent else 'was ' ~ wanted ~ ' already' }}"

  # ---- The generic tools

  # The arguments to send for a catalog method. Refuses v2 where there is none.
  api_args:
    input: [resource, method, args?]
    steps:
      method: {let: "{{ describe(input.resource, input.method).method }}"}
      v2: {when: method.api == 'v2', use: has_v2}
      no_v2:
        when: v2 is false
        fail: >-
          This Plane has no API v2. Use the task tools, or
          {% if method.counterpart %}the same call as {{ method.counterpart }}{% else %}plane_resources with api: "v1"{% endif %}.
      ids: {when: method.api == 'v1', use: path_ids, args: "{{ input.args }}"}
    result: "{{ input.args | merge(ids) }}"

  # v1 wants UUIDs in its paths, so a name or a key is turned into one.
  path_ids:
    input: [project?, workItem?, state?, label?, cycle?, module?]
    steps:
      named:
        each: "{{ input | list }}"
        when: input[item] and not input[item] | matches('^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$')
        let: "{{ item }}"
      project: {when: "'project' in named", resolve: project, name: "{{ input.project }}"}
      here: {let: {project: "{{ project.id or input.project }}"}}
      issue: {when: "'workItem' in named", use: issue, args: {key: "{{ input.workItem | string }}"}}
      # Plane accepts a comment under the wrong project, and then never shows it.
      elsewhere:
        when: issue and issue.project.id != here.project | lower
        fail: "{{ issue.key }} is in the project {{ issue.project.identifier }}. Send that as project."
      state: {when: "'state' in named", resolve: state, name: "{{ input.state }}", args: "{{ here }}"}
      label: {when: "'label' in named", resolve: label, name: "{{ input.label }}", args: "{{ here }}"}
      cycle: {when: "'cycle' in named", resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      module: {when: "'module' in named", resolve: module, name: "{{ input.module }}", args: "{{ here }}"}
    result:
      project: "{{ project.id }}"
      workItem: "{{ issue.id }}"
      state: "{{ state.id }}"
      label: "{{ label.id }}"
      cycle: "{{ cycle and cycle.id }}"
      module: "{{ module and module.id }}"

tools:
  # ---- tasks

  plane_whoami:
    toolset: tasks
    description: The API key's user, workspace and Plane instance.
    steps:
      me: {use: me}
      v2: {use: has_v2}
    output: |
      user: {{ me.display_name }} <{{ me.email }}>{{ (', ' ~ me.first_name ~ ' ' ~ me.last_name) | trim if me.first_name }}
      workspace: {{ workspace or '(not set: set PLANE_WORKSPACE, or send slug)' }}
      base URL: {{ base_url }}
      API: {{ 'v1 and v2' if v2 else 'v1 only' if v2 is false else 'v1; the probe for v2 failed' }}

  plane_list_projects:
    toolset: tasks
    description: Projects, with the identifiers that their keys use.
    steps:
      projects: {rows: project}
    output: |
      {% for project in projects | order('identifier') %}
      {{ project.identifier }} | {{ project.name }}{{ ' (archived)' if project.archived_at else ' (not joined)' if not project.is_member }}
      {% else %}
      The workspace has no project that this user can see.
      {% endfor %}

  plane_list_my_issues:
    toolset: tasks
    description: Items assigned to me, open ones by default, in one project or all.
    input: {project?: project, state_groups?: state_groups, limit?: {like: limit, default: 50}}
    steps:
      me: {use: my_id}
      project: {when: input.project, use: project, args: {name: "{{ input.project }}"}}
      found:
        use: search
        args: {project: "{{ project }}", person: "{{ me }}", state_groups: "{{ input.state_groups or ['backlog', 'unstarted', 'started'] }}"}
    template: my_issues.j2

  plane_search_issues:
    toolset: tasks
    description: >-
      Find or count items matching all filters, in one project or all. query is text in title or description.
      assignee may be me or none; cycle, current or none.
    input:
      project?: project
      query?: string
      assignee?: string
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
      limit?: {like: limit, default: 30}
      offset?: offset
    steps:
      project: {when: input.project, use: project, args: {name: "{{ input.project }}"}}
      person: {resolve: member, name: "{{ input.assignee }}", args: {project: "{{ project.id }}"}}
      found: {use: search, args: "{{ input | merge(project=project, person=person and person.id) }}"}
      page: {let: "{{ found.rows if input.count_by else found.rows[input.offset or 0:][:input.limit] }}"}
      assigned: {when: "input.count_by is undefined or input.count_by == 'assignee'", let: "{{ page | pluck('assignees') | flatten }}"}
      people: {when: assigned, rows: member, ids: "{{ assigned }}", args: {project: "{{ project.id }}"}}
    template: search.j2

  plane_get_issue:
    toolset: tasks
    description: One item, with its description as Markdown. Any key may be like ACME-130, a link or a whole title.
    input:
      key: key
      include?: {items: {enum: [comments, children, relations, links, attachments, history, cycle]}}
      offset?: offset
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}", expand: [state, assignees, labels]}}
      its: {let: {issue: "{{ issue }}"}}
      ids: {let: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}"}}
      description: {use: description, args: "{{ its | merge(offset=input.offset) }}"}
      parent: {when: issue.parent, use: parent_key, args: {parent: "{{ issue.parent }}", home: "{{ issue.project }}"}}
      cycle: {when: "'cycle' in input.include", use: cycle_of, args: "{{ its }}", catch: true}
      children: {when: "'children' in input.include", use: children, args: "{{ its }}", catch: true}
      relations: {when: "'relations' in input.include", use: related, args: "{{ its }}", catch: true}
      attachments: {when: "'attachments' in input.include", use: attachments, args: "{{ its }}", catch: true}
      comments: {when: "'comments' in input.include", use: discussion, args: "{{ its }}", catch: true}
      links: {when: "'links' in input.include", call: v1.workspaces.projects.workItems.links.iterate, args: "{{ ids }}", catch: true}
      history:
        when: "'history' in input.include"
        call: v1.workspaces.projects.workItems.activities.iterate
        args: "{{ ids | merge(params={'fields': ['id', 'verb', 'field', 'old_value', 'new_value', 'actor', 'created_at'], 'expand': ['actor']}) }}"
        catch: true
      projects: {when: history.value, rows: project}
      people: {when: history.value, rows: member, args: {project: "{{ issue.project.id }}"}}
    template: issue.j2

  plane_get_issue_images:
    toolset: tasks
    description: Save an item's images, and optionally attachments, as files, or return them inline.
    input: {key: key, dir?: string, inline?: boolean, attachments?: boolean}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      ids: {let: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}"}}
      comments: {use: comments, args: {issue: "{{ issue }}"}, catch: true}
      attached: {when: input.attachments, use: attachments, args: {issue: "{{ issue }}"}, catch: true}
      images:
        each: "{{ ([issue.description_html] + comments.value | pluck('comment_html')) | images }}"
        let: "{{ item | merge(number=position) }}"
      saved:
        each: "{{ images | selectattr('asset') }}"
        call: v1.workspaces.projects.workItems.attachments.retrieve
        args: "{{ ids | merge(attachment=item.asset) }}"
        save: {stem: "image-{{ item.number }}", dir: "{{ input.dir }}", folder: "{{ issue.key }}", inline: "{{ input.inline }}"}
        catch: true
      files:
        each: "{{ attached.value }}"
        call: v1.workspaces.projects.workItems.attachments.retrieve
        args: "{{ ids | merge(attachment=item.id) }}"
        save: {name: "{{ item.attributes.name }}", dir: "{{ input.dir }}", folder: "{{ issue.key }}", inline: "{{ input.inline }}"}
        catch: true
    error: (saved or files) and not (saved + files) | selectattr('value')
    template: images.j2

  plane_list_comments:
    toolset: tasks
    description: An item's comments, oldest first.
    input: {key: key, offset?: offset}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      comments: {use: discussion, args: {issue: "{{ issue }}"}}
    output: |
      {% from "comments.j2" import discussion %}
      {{ issue.key }} has {{ comments.count | plural('comment') }}.
      {{ discussion(comments, input.offset or 0, 18000) }}

  plane_add_comment:
    toolset: tasks
    description: Comment on an item.
    input: {key: key, text: string, format?: format}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      posted: {use: comment, args: {issue: "{{ issue }}", html: "{{ input.text | html(format=input.format) }}"}}
    output: Commented on {{ issue.key }}.

  plane_create_issue:
    toolset: tasks
    description: Create an item. It is assigned to me unless assignees is given.
    input:
      project: project
      title: title
      description?: string
      format?: format
      state?: string
      priority?: priority
      assignees?: names
      labels?: names
      start_date?: date
      target_date?: date
      parent?: key
      cycle?: string
      module?: string
    steps:
      created: {use: create_issue, args: "{{ input }}"}
    output: |
      {% from "fields.j2" import stored %}
      Created {{ created.key }}: {{ created.row.name }}
      {{ created.url }}
      {{ stored(created.row, created.names) }}
      {%- for move in created.moves %}
      {{ move.kind }}: {{ move.name }}
      {%- endfor %}

  plane_update_issue:
    toolset: tasks
    description: >-
      Change an item, and add a comment or link, in one call. Send only what changes.
      assignees, labels and description replace the whole value.
    input:
      key: key
      title?: title
      description?: string
      format?: format
      state?: string
      priority?: priority
      assignees?: names
      labels?: names
      add_assignees?: names
      remove_assignees?: names
      add_labels?: names
      remove_labels?: names
      start_date?: date_or_null
      target_date?: date_or_null
      parent?: key
      cycle?: string
      module?: string
      comment?: string
      link?: url
      clear?: {items: {enum: [description, start_date, target_date, parent, cycle, module]}}
    steps:
      updated: {use: update_issue, args: "{{ input }}"}
    output: |
      {{ 'Updated ' ~ updated.key if updated.changes else updated.key ~ ' is like that already. Nothing was changed.' }}
      {{ updated.changes | join('\n') }}

  plane_list_states:
    toolset: tasks
    description: A project's states and their groups.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      states: {rows: state, args: {project: "{{ project.id }}"}}
    output: |
      {% for state in states | order('group', 'sequence', group=['backlog', 'unstarted', 'started', 'completed', 'cancelled']) %}
      {{ states.names[state.id] }} | {{ state.group }}{{ ', default' if state.default }}
      {% endfor %}

  plane_list_labels:
    toolset: tasks
    description: A project's labels.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      labels: {rows: label, args: {project: "{{ project.id }}"}}
    output: |
      {% for label in labels | sort(attribute='name') %}
      {{ labels.names[label.id] }}
      {% else %}
      {{ project.identifier }} has no labels.
      {% endfor %}

  plane_list_members:
    toolset: tasks
    description: A project's members.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      people: {rows: member, args: {project: "{{ project.id }}"}}
    output: |
      {% for person in people | sort(attribute='email') | sort(attribute='display_name') %}
      {{ person.display_name }} <{{ person.email }}>
      {% endfor %}

  # ---- planning

  plane_update_issues:
    toolset: planning
    description: Make one change to many items.
    input:
      keys: keys
      state?: string
      priority?: priority
      assignees?: names
      labels?: names
      add_assignees?: names
      remove_assignees?: names
      add_labels?: names
      remove_labels?: names
      start_date?: date_or_null
      target_date?: date_or_null
      parent?: key
      cycle?: string
      module?: string
      clear?: {items: {enum: [start_date, target_date, parent, cycle, module]}}
    steps:
      checked: {use: consistent, args: "{{ input }}"}
      listed:
        use: listed_issues
        args:
          keys: "{{ input.keys }}"
          lists:
            - "{{ 'assignees' if input.assignees is defined or input.add_assignees or input.remove_assignees }}"
            - "{{ 'labels' if input.labels is defined or input.add_labels or input.remove_labels }}"
      plans:
        each: "{{ input.keys | unique }}"
        use: plan_listed
        args: {key: "{{ item }}", listed: "{{ listed }}", change: "{{ input }}"}
        catch: true
      done: {each: "{{ plans | pluck('value') | unique(attribute='old.id') }}", use: apply_update, args: "{{ item }}", catch: true}
      unjoined: {use: join_all, args: {moves: "{{ done | rejectattr('error') | pluck('item.moves') | flatten }}"}}
    error: not done | rejectattr('error')
    template: updated_issues.j2

  plane_create_issues:
    toolset: planning
    description: Create many items, such as the sub-items of a parent.
    input:
      project: project
      items:
        minItems: 1
        maxItems: 50
        items:
          fields:
            title: title
            description?: string
            state?: string
            priority?: priority
            assignees?: names
            labels?: names
            start_date?: date
            target_date?: date
            parent?: key
            cycle?: string
            module?: string
      parent?: key
      format?: format
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      plans:
        each: "{{ input['items'] }}"
        use: plan_create
        args: "{{ input | merge(item, project=project) }}"
        catch: true
      unplanned:
        when: plans | selectattr('error')
        fail: >-
          {% for group in plans | group('error') if group.key %}{{ group.rows | length | plural('item') }}, first
          "{{ group.rows[0].item.title | cut(20) }}": {{ group.key }} {% endfor %}
      done: {each: "{{ plans | pluck('value') }}", use: apply_create, args: "{{ item }}", catch: true}
      unjoined: {use: join_all, args: {moves: "{{ done | pluck('value.moves') | flatten }}"}}
    error: not done | selectattr('value')
    template: created_issues.j2

  plane_edit_description:
    toolset: planning
    description: Append Markdown to a description, or replace the one passage that matches find. The rest is kept.
    input: {key: key, append?: string, find?: string, replace?: {type: string, minLength: 0}}
    steps:
      unclear:
        when: (input.find or input.replace) if input.append else (not input.find or input.replace is undefined)
        fail: Send either append, or find with replace.
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      people: {use: mentioned, args: {project: "{{ issue.project.id }}", html: "{{ issue.description_html }}"}}
      edited: {let: "{{ issue.description_html | edit(append=input.append, find=input.find, replace=input.replace, people=people) }}"}
      sent:
        when: edited.before != edited.after
        call: v1.workspaces.projects.workItems.update
        args: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}", data: {description_html: "{{ edited.html }}"}}
    output: |
      {% if not sent %}
      The description of {{ issue.key }} is like that already. Nothing was changed.
      {% elif input.append %}
      Added to the description of {{ issue.key }}:
      {{ edited.after | cut(4000) | safe }}
      {% else %}
      Edited the description of {{ issue.key }}. It read:
      {{ edited.before | cut(4000) | indent(2, true) | safe }}
      It now reads:
      {{ (edited.after or '(nothing)') | cut(4000) | indent(2, true) | safe }}
      {% endif %}

  plane_link_issue:
    toolset: planning
    description: Add a url to an item, or a relation to other items.
    input:
      key: key
      url?: url
      title?: string
      relation?: {enum: [blocking, blocked_by, duplicate, relates_to]}
      to?: {items: key}
    steps:
      unclear:
        when: (input.relation or input.to) if input.url else (input.title or not input.relation or not input.to)
        fail: Send either url, with a title if you like, or relation with to.
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      linked: {when: input.url, use: link, args: "{{ input | merge(issue=issue) }}"}
      related: {when: input.relation, use: relate, args: "{{ input | merge(issue=issue) }}"}
    output: |
      {% for other in related.found %}
      {{ issue.key }} {{ input.relation }} {{ other.key }} ({{ other.name }}){{ ', as it was already' if other.id not in related.new }}
      {% else %}
      {{ issue.key }} {{ 'now links' if linked else 'already linked' }} to {{ input.url }}
      {% endfor %}

  plane_list_cycles:
    toolset: planning
    description: A project's cycles (sprints) and their progress.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      cycles:
        call: v1.workspaces.projects.cycles.iterate
        args: {project: "{{ project.id }}", params: {fields: [id, start_date, end_date, total_issues, completed_issues, cancelled_issues]}}
      named: {when: cycles, rows: cycle, ids: "{{ cycles | pluck('id') }}", args: {project: "{{ project.id }}"}}
    template: cycles.j2

  plane_list_modules:
    toolset: planning
    description: A project's modules and their progress.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      modules:
        call: v1.workspaces.projects.modules.iterate
        args: {project: "{{ project.id }}", params: {fields: [id, name, status, start_date, target_date, total_issues]}}
      named: {when: modules, rows: module, ids: "{{ modules | pluck('id') }}", args: {project: "{{ project.id }}"}}
      # Community Edition 1.3 counts at most one completed item per module, so the items are counted here.
      counted:
        each: "{{ modules | selectattr('total_issues') }}"
        use: group_items
        args: {kind: modules, project: "{{ project.id }}", group: "{{ item }}", params: {fields: [id, state], expand: [state]}}
        catch: true
    template: modules.j2

  plane_list_intake:
    toolset: planning
    description: A project's requests awaiting triage.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      requests: {when: project.intake_view, use: intake_requests, args: {projects: ["{{ project }}"]}}
      pending: {let: "{{ requests | where('status', '==', 'pending') }}"}
    output: |
      {% if project.intake_view %}
      {{ pending | length | plural('request') }} awaiting triage in {{ project.identifier }}, oldest first
      {% else %}
      Intake is switched off in {{ project.identifier }}.
      {% endif %}
      {% for request in pending %}
      {{ request.key }} | {{ request.created_at | date }}{{ ' | ' ~ request.priority if request.priority != 'none' }} | {{ request.title }}
      {% endfor %}

  plane_triage:
    toolset: planning
    description: Accept or decline intake requests.
    input: {keys: keys, decision: {enum: [accept, decline]}}
    steps:
      found: {each: "{{ input.keys | unique }}", use: intake_request, args: {key: "{{ item }}"}, catch: true}
      done:
        each: "{{ found | pluck('value') | unique(attribute='id') }}"
        use: triage
        args: {request: "{{ item }}", decision: "{{ input.decision }}"}
        catch: true
    error: not done | selectattr('value')
    template: triage.j2

  # ---- api

  plane_resources:
    toolset: api
    description: Search Plane's whole API for what the other tools lack.
    input: {query?: string, api?: {enum: [v2, v1]}, slug?: null}
    steps:
      v2: {when: input.api != 'v1', use: has_v2}
      no_v2: {when: v2 is false, fail: 'This Plane has no API v2. Use the task tools, or send api: "v1".'}
      found: {let: "{{ resources(input.api or 'v2', input.query or '') }}"}
    template: resources.j2

  plane_describe:
    toolset: api
    description: An API method's parameters, with an example call.
    input: {resource: string, method: string}
    steps:
      found: {let: "{{ describe(input.resource, input.method) }}"}
      unknown: {when: found.error, fail: "{{ found.error }}"}
    template: describe.j2

  plane_call:
    toolset: api
    description: Run an API method. Before a destructive one, ask the user, then send confirm true.
    input: {resource: string, method: string, args?: object, limit?: row_limit}
    steps:
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: destructive, args: "{{ input.args }}", send: false}
      args: {use: api_args, args: "{{ input }}"}
      reply: {call: "{{ input.resource }}.{{ input.method }}", allow: destructive, args: "{{ args }}", limit: "{{ input.limit or 100 }}"}
    template: reply.j2
    max_tokens: 250000

  plane_read:
    toolset: api
    description: plane_call for methods that only read.
    input: {resource: string, method: string, args?: object, limit?: row_limit}
    steps:
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: read, args: "{{ input.args }}", send: false}
      args: {use: api_args, args: "{{ input }}"}
      reply: {call: "{{ input.resource }}.{{ input.method }}", allow: read, args: "{{ args }}", limit: "{{ input.limit or 100 }}"}
    template: reply.j2
    max_tokens: 250000

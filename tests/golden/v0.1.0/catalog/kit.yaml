# The built-in tools. docs/kit.md explains the language.
# Read a tool from `tools` at the end, and look up each `use` under `routines`.
# A name that starts with `_` is private, so that no entry of a user's kit replaces it by accident.
# As in any YAML, `&name` marks a value, `*name` repeats it, and `<<` adds its keys to a map.
extends: none
templates: ../templates

inputs:
  project: {type: string}
  key: {type: string}
  _keys: {type: array, items: key, minItems: 1, maxItems: 50}
  title: {type: string, maxLength: 255}
  names: {type: array, items: string}
  priority: {type: string, enum: [urgent, high, medium, low, none]}
  state_groups: {type: array, items: {enum: [backlog, unstarted, started, completed, cancelled]}}
  date: {type: string, format: date}
  _date_or_null: {like: date, nullable: true}
  format: {type: string, enum: [text, markdown]}
  _url: {type: string, pattern: '^https?://\S+$'}
  limit: {type: integer, minimum: 1, maximum: 200}
  _offset: {type: integer, minimum: 0}
  _some_names: {like: names, minItems: 1}
  _id: {type: string, format: uuid}
  _row: {type: object, fields: {id: _id}, additionalProperties: true}
  _row_limit: {type: integer, minimum: 1, maximum: 1000}

lookups:
  project:
    call: v1.workspaces.projects.iterate
    args: {params: {fields: [id, identifier, name, is_member, archived_at, intake_view, timezone]}}
    match: [row.id, row.identifier, row.name]
    show: "{{ row.identifier }}"
    cache: 5m
  # The projects that can be worked in, for the routine `project`.
  _my_project:
    use: _my_projects
    match: [row.id]
  state:
    input: {project: _id}
    call: v1.workspaces.projects.states.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name, group, sequence, default]}}
    match: [row.id, row.name]
    cache: 5m
  label:
    input: {project: _id}
    call: v1.workspaces.projects.labels.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name]}}
    match: [row.id, row.name]
    cache: 5m
  member:
    input: {project?: _id}
    use: _people
    args: "{{ input }}"
    aliases: {me: {use: _my_id}, none: null}
    match: [row.id, row.email, row.display_name, "row.first_name ~ ' ' ~ row.last_name", "'@' ~ row.display_name", "'@' ~ row.email"]
    show: "{{ row.display_name }} <{{ row.email }}>"
    print: [row.display_name, row.email]
  cycle:
    input: {project: _id}
    call: v1.workspaces.projects.cycles.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name, start_date, end_date, created_at]}}
    aliases:
      current: {where: row.start_date and row.end_date and row.start_date | time <= now <= row.end_date | time}
      none: null
    # Cycles may share a name, and even their dates.
    match:
      - row.id
      - row.name
      - row.name ~ ' (' ~ row.end_date | date | default('no dates') ~ ')'
      - row.name ~ ' (created ' ~ row.created_at ~ ')'
    cache: 5m
  module:
    input: {project: _id}
    call: v1.workspaces.projects.modules.iterate
    args: {project: "{{ input.project }}", params: {fields: [id, name]}}
    aliases: {none: null}
    match: [row.id, row.name, "row.name ~ ' (module)'"]
    cache: 5m
  _intake_request:
    input: [projects]
    use: _intake_requests
    args: "{{ input }}"
    match: [row.key, row.title]
    show: "{{ row.key }} {{ row.title | cut(40) }}"

routines:
  # ---- The instance and its people

  # The key's user.
  me:
    steps:
      user: {call: v1.users.me, cache: 5m}
    result: "{{ user }}"

  # What the name `me` stands for.
  _my_id:
    steps:
      me: {use: me}
    result: "{{ me.id }}"

  # Whether the instance serves API v2: true, false, or null if the probe settled nothing.
  _has_v2:
    steps:
      probe: {call: users.me, cache: 1h, catch: true}
    result: "{{ true if probe.error is undefined else false if probe.status == 404 else none }}"

  # The members of a project, or of the workspace. A guest may list only those of their projects.
  _people:
    input: [project?]
    steps:
      all: {when: not input.project, call: v1.workspaces.members.list, cache: 5m, catch: [forbidden]}
      joined: {when: all.error, use: _my_projects}
      lists:
        each: "{{ [input.project] if input.project else joined | pluck('id') }}"
        call: v1.workspaces.projects.members.list
        args: {project: "{{ item }}"}
        cache: 5m
    result: "{{ lists[0] if input.project else all.value or lists | flatten | unique(attribute='id') }}"

  # Names by id that cover `ids`. The workspace is asked only about those who are not in the project.
  _people_names:
    input: [ids, project?]
    steps:
      members: {rows: member, ids: "{{ input.ids }}", args: {project: "{{ input.project }}"}}
      others: {when: "input.project and input.ids | reject('in', members.names)", rows: member, catch: true}
    result: "{{ others.value.names | merge(members.names) }}"

  # Names by id for the people mentioned in an item's description. Absent, and free, if nobody is.
  _mentioned:
    input: [issue]
    steps:
      ids: {let: "{{ input.issue.description_html | mentions }}"}
      names: {when: ids, use: _people_names, args: {ids: "{{ ids }}", project: "{{ input.issue.project.id }}"}}
    result: "{{ names }}"

  # ---- Projects

  # The projects whose items can be read and written.
  _my_projects:
    steps:
      all: {rows: project}
    result: "{{ all | selectattr('is_member') | rejectattr('archived_at') | order('identifier') }}"

  # One of those by name, or an error that says why it is not among them.
  project:
    input: {name: string}
    steps:
      found: {resolve: project, name: "{{ input.name }}"}
      # This reads the cached list again, in case the project has just been joined or restored.
      again: {when: found.archived_at or not found.is_member, resolve: _my_project, name: "{{ found.id }}", catch: [no_match]}
      archived:
        when: again.error and found.archived_at
        fail: The project {{ found.identifier }} is archived. Restore it in Plane first.
      closed: {when: again.error, fail: "The key's user has not joined the project {{ found.identifier }}. Join it in Plane first."}
    result: "{{ again.value or found }}"

  # ---- Finding one item

  # {identifier, number, key} of a key or a web link. Absent for any other text.
  _key:
    input: [text]
    steps:
      link: {let: "{{ input.text | trim | matches('^https?://([^/:]+).*/([^/]+)/browse/([^/?#]+)') | first }}"}
      # An address or a local name, such as localhost, says nothing of the host in people's links.
      host: {when: link, let: "{{ web_url | matches('^https?://([^/:]+[.][a-z]+)(?:[:/]|$)') | flatten | first }}"}
      other_plane:
        when: host and link[0] | lower != host
        fail: That link is to {{ link[0] }}, and this server works in {{ host }}. If they are the same Plane, send the key {{ link[2] }}.
      elsewhere:
        when: link and workspace and link[1] != workspace
        fail: That link is to the workspace "{{ link[1] }}", not "{{ workspace }}". Send that as slug.
      parts: {let: "{{ (link[2] or input.text) | trim | upper | matches('^([^ ./-]{1,12})-([0-9]{1,9})$') | first }}"}
    result: "{{ {'identifier': parts[0], 'number': parts[1] | int, 'key': parts[0] ~ '-' ~ parts[1] | int} if parts }}"

  # An item by key, link or title, with its `key` and `url`, and `project`, `parent` and `expand` expanded.
  issue:
    input: {key: string, expand?: names}
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      params: {let: {expand: "{{ ['project', 'parent'] + input.expand }}"}}
      by_key:
        when: given
        call: v1.workspaces.workItems.retrieveByIdentifier
        args: {identifier: "{{ given.key }}", params: "{{ params }}"}
        catch: [forbidden, not_found, refused]
      missing: {when: by_key.kind == 'not_found', use: _no_such_issue, args: "{{ given }}"}
      # A key of no known project may be a title, such as UTF-8.
      hit: {when: not by_key.value, use: _titled, args: {title: "{{ input.key | trim }}", as_key: "{{ given }}", why: "{{ by_key.error }}"}}
      by_title:
        when: hit
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ hit.project_id }}", workItem: "{{ hit.id }}", params: "{{ params }}"}
      row: {let: "{{ by_key.value or by_title }}"}
      key: {let: "{{ row.project.identifier }}-{{ row.sequence_id }}"}
    result: "{{ row | merge(key=key, url=web_url ~ '/' ~ workspace ~ '/browse/' ~ key ~ '/') }}"

  # Fails, saying why Plane answered 404 for a key.
  _no_such_issue:
    input: [identifier, key]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      missing: {fail: "{{ input.key }} does not exist, or is archived, a draft, or in intake. Check the key, or try plane_list_intake."}

  # Fails, saying why Plane refused a key.
  _refused_key:
    input: [identifier, number, why]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      by_name:
        when: project.identifier != input.identifier
        fail: "Keys of {{ project.name }} start with {{ project.identifier }}. Send {{ project.identifier }}-{{ input.number }}."
      refused: {fail: "{{ input.why }}"}

  # The one search result with this whole title. `as_key` and `why` tell of a first try as a key.
  _titled:
    input: [title, as_key?, why?]
    steps:
      hits: {call: v1.workspaces.workItems.search, args: {params: {search: "{{ input.title }}", limit: 100000}}}
      exact: {let: "{{ hits.issues | where('name', '==', input.title) }}"}
      same:
        each: "{{ exact or hits.issues | containing(input.title, 'name') }}"
        when: item.name | fold == input.title | fold
        let: "{{ item }}"
      refused: {when: not same and input.as_key, use: _refused_key, args: "{{ input.as_key | merge(why=input.why) }}"}
      near: {when: not same, use: _near_titles, args: {title: "{{ input.title }}", hits: "{{ hits.issues }}"}}
      unclear:
        when: same | length != 1
        fail: |-
          {{ same | length ~ ' items have the' if same else 'No item has the key or' }} title "{{ input.title | cut(80) }}". Send a key.
          {%- for hit in (same or near)[:8] %}{{ (' Matching:' if same else ' Closest:') if loop.first else ',' }}
          {{- ' ' ~ hit.project__identifier }}-{{ hit.sequence_id }} "{{ hit.name | cut(40) }}"{{ '.' if loop.last }}{% endfor %}
    result: "{{ same[0] }}"

  # Search results whose titles are like this one, closest first. Without `hits`, its longer words are searched.
  _near_titles:
    input: [title, hits]
    steps:
      # Search answers 200 for a wrong workspace, and this does not.
      projects: {rows: project}
      by_word:
        when: projects and not input.hits
        each: "{{ (input.title | matches('[^ [:punct:][:digit:]]{4,}'))[:3] }}"
        call: v1.workspaces.workItems.search
        args: {params: {search: "{{ item }}", limit: 50}}
      hits: {let: "{{ input.hits or by_word | pluck('issues') | flatten | unique(attribute='id') }}"}
    result: "{{ hits[:500] | closest(input.title, 'name') }}"

  # The key of an item's parent, which Plane's web app allows to be in another project.
  _parent_key:
    input: [issue]
    steps:
      parent: {let: "{{ input.issue.parent }}"}
      projects: {when: parent.project_id != input.issue.project.id, rows: project, ids: "{{ parent.project_id }}"}
      identifier: {let: "{{ projects.names[parent.project_id] | default if projects else input.issue.project.identifier }}"}
    result: "{{ identifier ~ '-' ~ parent.sequence_id if identifier else '(an item of a hidden project)' }}"

  # ---- Descriptions, comments and links

  # An item's description as Markdown: its `length`, and as much of it from `offset` as one reply shows.
  _description:
    input: [issue, offset?]
    steps:
      people: {use: _mentioned, args: "{{ input }}"}
      read: {let: "{{ input.issue.description_html | markdown(people) }}", catch: true}
      text: {let: "{{ read.value or '' }}"}
    result:
      people: "{{ people }}"
      length: "{{ text | length }}"
      shown: "{{ text[input.offset or 0:] | cut(10000) }}"
      error: "{{ read.error }}"

  # An item's comments as Plane stores them, oldest first.
  _comments:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.comments.iterate
        args:
          <<: &of_issue {project: "{{ input.issue.project.id }}", workItem: "{{ input.issue.id }}"}
          params: {fields: [id, comment_html, actor, created_at], expand: [actor]}
    result: "{{ rows | reverse | order('created_at') }}"

  # The comments as `entries` of text. A very long one is split, so that `offset` can reach all of it.
  _discussion:
    input: [issue]
    steps:
      comments: {use: _comments, args: "{{ input }}"}
      people:
        when: comments
        use: _people_names
        args: {ids: "{{ comments | pluck('comment_html') | mentions }}", project: "{{ input.issue.project.id }}"}
      before: {let: "{{ input.issue.description_html | images | length }}"}
      texts:
        each: "{{ comments }}"
        use: _comment_text
        args: {row: "{{ item }}", people: "{{ people }}", images: "{{ previous.images or before }}"}
    result: {count: "{{ comments | length }}", entries: "{{ texts | pluck('entries') | flatten }}"}

  # The entries of one comment. `images` counts the images before it, and in the result those up to its end.
  _comment_text:
    input: [row, people, images]
    steps:
      row: {let: "{{ input.row }}"}
      # Times are in the zone of the key's user, which is named unless it is UTC.
      time: {let: "{{ row.created_at[:16] | replace('T', ' ') }}{{ row.created_at[16:] | matches('[+-]..:..$') | first }}"}
      heading: {let: "{% from 'fields.j2' import actor %}{{ actor(row, input.people) }}, {{ time }}"}
      text: {let: "{{ row.comment_html | markdown(input.people, input.images + 1) }}", catch: true}
      entries:
        each: "{{ ('(Not shown. ' ~ text.error ~ ')' if text.error else text.value) | pieces(4000) }}"
        let: "{{ heading }}{{ ', continued' if position > 1 }}:\n{{ item | indent(2, true) }}"
    result: {entries: "{{ entries }}", images: "{{ input.images + row.comment_html | images | length }}"}

  # Posts `html`, which the `html` filter makes from text.
  comment:
    input: {issue: _row, html: string}
    steps:
      posted:
        call: v1.workspaces.projects.workItems.comments.create
        args: {<<: *of_issue, data: {comment_html: "{{ input.html }}"}}
        note: "commented on {{ input.issue.key }}"
    result: "{{ posted }}"

  # Adds a link. False if the item had it already.
  _link:
    input: [issue, url, title?]
    steps:
      posted:
        call: v1.workspaces.projects.workItems.links.create
        args: {<<: *of_issue, data: {url: "{{ input.url }}", title: "{{ input.title }}"}}
        catch: [400]
        note: "linked {{ input.issue.key }} to {{ input.url }}"
      rejected: {when: posted.error and 'already exists' not in posted.error, fail: "{{ posted.error }}"}
    result: "{{ posted.error is undefined }}"

  # ---- Cycles and modules, which are both called groups here. `type` is `cycle` or `module`.

  # A group with its items, as `rows` and `ids`. An item never says where it is, so each group has to be asked.
  _group_items:
    input: [type, project, group, params?]
    steps:
      rows:
        call: "v1.workspaces.projects.{{ input.type }}s.workItems.iterate"
        allow: read
        args: "{{ {'project': input.project, input.type: input.group.id, 'params': input.params or {'fields': ['id']} } }}"
    result: "{{ input.group | merge(rows=rows, ids=rows | pluck('id')) }}"

  # The groups that have items now, newest first. Archived ones keep theirs.
  _filled_groups:
    input: [type, project]
    steps:
      lists:
        each: ["{{ input.type }}s", "{{ input.type }}s.archived"]
        call: "v1.workspaces.projects.{{ item }}.iterate"
        allow: read
        args: {project: "{{ input.project }}", params: {fields: [id, name, total_issues, created_at]}}
    result: "{{ lists | flatten | selectattr('total_issues') | order('-created_at') }}"

  # Those groups, each with its items.
  _all_group_items:
    input: [type, project]
    steps:
      groups: {use: _filled_groups, args: "{{ input }}"}
      filled: {each: "{{ groups }}", use: _group_items, args: "{{ input | merge(group=item) }}"}
    result: "{{ filled }}"

  # The `id` and `name` of an item's cycle, asking at most `most` cycles.
  _cycle_of:
    input: [issue, most?]
    steps:
      here: {let: {type: cycle, project: "{{ input.issue.project.id }}"}}
      cycles: {use: _filled_groups, args: "{{ here }}"}
      asked:
        each: "{{ cycles[:input.most or none] }}"
        use: _group_items
        args: "{{ here | merge(group=item) }}"
        until: input.issue.id in result.ids
      found: {let: "{{ asked | where('ids', 'has', input.issue.id) | first }}"}
      named: {when: found, rows: cycle, ids: "{{ found.id }}", args: "{{ here }}"}
      otherwise: {let: "{{ '(none, or an older one)' if asked | length < cycles | length else '(none)' }}"}
    result: {id: "{{ found.id }}", name: "{{ named.names[found.id] | default(found.name) or otherwise }}"}

  # Puts items into one group with one request, and gives the ids of those that are in it then.
  # A move is the {type, project, group, name} of the group, with the {id, key} of the item.
  _join:
    input: [moves]
    steps:
      to: {let: "{{ input.moves[0] }}"}
      links:
        call: "v1.workspaces.projects.{{ to.type }}s.workItems.add"
        allow: write
        args: "{{ {'project': to.project, to.type: to.group, 'workItemIds': input.moves | pluck('id')} }}"
      # Plane answers with the group's link rows, and a dry run with what was sent.
      inside: {let: "{{ links | pluck('issue') if links is sequence else links.issues | default([]) }}"}
      made:
        let: "{{ input.moves | where('id', 'in', inside) }}"
        note: "{{ result | join(', ', attribute='key') ~ ' put in the ' ~ to.type ~ ' ' ~ to.name if result }}"
    result: "{{ made | pluck('id') }}"

  # Makes moves with one request per group, and gives them back. One that was not made has an `error` and its `kind`.
  _join_all:
    input: [moves]
    steps:
      joined: {each: "{{ input.moves | group('group') }}", use: _join, args: {moves: "{{ item.rows }}"}, catch: true}
      answers: {let: "{{ joined | index('item.key') }}"}
      moves:
        each: "{{ input.moves }}"
        let: >-
          {{ item | merge(kind=answers[item.group].kind, error=
               'The move to the ' ~ item.type ~ ' ' ~ item.name ~ ' failed. ' ~ answers[item.group].error | default('Plane ignored it.')
               if item.id not in answers[item.group].value) }}
    result: "{{ moves }}"

  # ---- Searching

  # The matching items of one project or all, as sorted `rows`. `project` is a row, and `person` a user's id or null for nobody.
  # `gaps` are the projects that could not be read, and `skipped` those that have no such state, label, cycle or module.
  search:
    input:
      project?: _row
      person?: {like: _id, nullable: true}
      <<: &filters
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
      filters: {let: "{{ input | merge(parent=parent.id) }}"}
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
      # Renaming a state does not touch its items, so kept rows get their states from the lookup.
      states: {when: "read.value and (state or read.value.age > 300)", rows: state, args: "{{ here }}"}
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

  # ---- Creating and updating. A plan resolves every name and writes nothing.

  # The fields that a create and an update share: `data` to send, the `parent` item, and the `cycle` and `module` to join.
  _fields:
    input: [project, given]
    steps:
      given: {let: "{{ input.given }}"}
      here: {let: {project: "{{ input.project.id }}"}}
      state: {resolve: state, name: "{{ given.state }}", args: "{{ here }}"}
      assignees: {resolve: member, name: "{{ given.assignees }}", args: "{{ here }}"}
      labels: {resolve: label, name: "{{ given.labels }}", args: "{{ here }}"}
      cycle: {resolve: cycle, name: "{{ given.cycle }}", args: "{{ here }}"}
      module: {resolve: module, name: "{{ given.module }}", args: "{{ here }}"}
      parent: {when: given.parent, use: issue, args: {key: "{{ given.parent }}"}}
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
        name: "{{ given.title | trim }}"
        state: "{{ state.id }}"
        priority: "{{ given.priority }}"
        assignees: "{{ assignees | pluck('id') }}"
        labels: "{{ labels | pluck('id') }}"
        start_date: "{{ given.start_date }}"
        target_date: "{{ given.target_date }}"
        parent: "{{ parent.id }}"
      parent: "{{ parent }}"
      cycle: "{{ cycle and here | merge(type='cycle', group=cycle.id, name=cycles.names[cycle.id]) }}"
      module: "{{ module and here | merge(type='module', group=module.id, name=modules.names[module.id]) }}"

  # Names by id for the `wanted` fields of `row`, as templates/fields.j2 takes them. `parents` are items with their keys.
  _field_names:
    input: [project, row, wanted, parents]
    steps:
      here: {let: {project: "{{ input.project }}"}}
      states: {when: "'state' in input.wanted", rows: state, ids: "{{ input.row.state }}", args: "{{ here }}"}
      people: {when: "'assignees' in input.wanted", rows: member, ids: "{{ input.row.assignees }}", args: "{{ here }}"}
      labels: {when: "'labels' in input.wanted", rows: label, ids: "{{ input.row.labels }}", args: "{{ here }}"}
    result:
      state: "{{ states.names }}"
      assignees: "{{ people.names }}"
      labels: "{{ labels.names }}"
      parent: "{{ input.parents | index('id', 'key') }}"

  # Refuses a start after the target. Plane does so only when one request has both.
  _dates_in_order:
    input: [start_date?, target_date?]
    steps:
      backwards:
        when: input.start_date and input.target_date and input.start_date > input.target_date
        fail: "The start date {{ input.start_date }} would be after the target date {{ input.target_date }}. Change one of them."

  # What `_apply_create` needs.
  _plan_create:
    input: [project, title, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?,
            parent?, cycle?, module?]
    steps:
      dates: {use: _dates_in_order, args: "{{ input }}"}
      project: {use: project, args: {name: "{{ input.project }}"}}
      fields: {use: _fields, args: {project: "{{ project }}", given: "{{ input }}"}}
      me: {when: input.assignees is undefined, use: _my_id}
      data: {let: "{{ fields.data | merge(assignees=[me] if me, description_html=input.description | html(format=input.format)) }}"}
      names:
        use: _field_names
        args:
          project: "{{ project.id }}"
          row: "{{ data }}"
          wanted: [state, assignees, "{{ 'labels' if data.labels }}"]
          parents: ["{{ fields.parent }}"]
    result: {project: "{{ project }}", data: "{{ data }}", names: "{{ names }}", moves: "{{ [fields.cycle, fields.module] | select }}"}

  # Creates a planned item, and leaves its `moves` to `_join_all`. `unstored` says what Plane did not keep.
  _apply_create:
    input: [project, data, names, moves]
    steps:
      sent:
        call: v1.workspaces.projects.workItems.create
        args: {project: "{{ input.project.id }}", data: "{{ input.data }}"}
        catch: [unstored, invalid]
      # Plane's error has ids, as when a label was deleted after it was cached.
      rejected: &rejected
        when: sent.kind == 'invalid'
        fail: "{% from 'fields.j2' import without_ids %}{{ without_ids(sent.error, input.names) }}"
      created: {let: "{{ sent.value or sent.partial }}"}
      key:
        # A dry run has no number.
        let: "{{ input.project.identifier }}-{{ created.sequence_id | default('?') }}"
        note: "created {{ result }}, which must not be created again"
      accepted: {let: "{{ input.data.assignees | select('in', created.assignees) }}"}
      # Plane adds the project's default assignee to an item that has none.
      corrected:
        when: created.assignees | length > accepted | length
        call: v1.workspaces.projects.workItems.update
        args: {project: "{{ input.project.id }}", workItem: "{{ created.id }}", data: {assignees: "{{ accepted }}"}}
        before: "{{ created }}"
        note: ""
        catch: true
      row: {let: "{{ corrected.value or created }}"}
      unstored: {when: sent.error, let: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, row, input.names, sent.error) }}"}
      moves: {each: "{{ input.moves }}", let: "{{ item | merge(id=row.id, key=key) }}"}
    result:
      key: "{{ key }}"
      url: "{{ web_url }}/{{ workspace }}/browse/{{ key }}/"
      row: "{{ row }}"
      names: "{{ input.names }}"
      moves: "{{ moves }}"
      unstored: "{{ unstored if unstored }}"

  # One whole create. Gives {key, url, row}.
  create_issue:
    input: &create_inputs
      project: project
      title: title
      description?: string
      format?: format
      <<: &fields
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
      plan: {use: _plan_create, args: "{{ input }}"}
      created: {use: _apply_create, args: "{{ plan }}"}
      moves: {use: _join_all, args: {moves: "{{ created.moves }}"}}
      problems: {let: "{{ [created.unstored] + moves | pluck('error') }}"}
      incomplete: {when: problems, fail: "{{ problems | join(' ') }}"}
    result: "{{ created }}"

  # Gives an update's inputs back, unless they ask for nothing or contradict each other.
  _checked_change:
    input: [key, title?, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?,
            cycle?, module?, add_labels?, remove_labels?, add_assignees?, remove_assignees?, comment?, link?, clear?]
    steps:
      asked: {let: "{{ input | list | reject('in', ['key', 'format']) }}"}
      empty: {when: not asked, fail: There is nothing to change. Send at least one field.}
      both:
        each: [[labels, add_labels], [labels, remove_labels], [assignees, add_assignees], [assignees, remove_assignees]]
        when: item[0] in asked and item[1] in asked
        fail: "{{ item[0] }} replaces the whole list, so it cannot go with {{ item[1] }}. Send one of them."
      set_and_cleared: {each: "{{ input.clear }}", when: "input[item]", fail: "{{ item }} is both set and cleared. Send one of the two."}
      dates: {use: _dates_in_order, args: "{{ input }}"}
    result: "{{ input }}"

  # The ids of `old`, with the rows of `add` and without those of `remove`. Absent if there are neither.
  _edited_list:
    input: [what, old, add, remove]
    steps:
      add: {let: "{{ input.add | pluck('id') }}"}
      remove: {let: "{{ input.remove | pluck('id') }}"}
      both: {when: "add | select('in', remove)", fail: "The same {{ input.what }} is both added and removed. Send it in one of the two."}
    result: "{{ (input.old + add) | unique | reject('in', remove) if add or remove }}"

  # The `labels` and `assignees` of an item after a change's add_… and remove_… inputs.
  _edited_lists:
    input: [issue, change]
    steps:
      here: {let: {project: "{{ input.issue.project.id }}"}}
      add_labels: {resolve: label, name: "{{ input.change.add_labels }}", args: "{{ here }}"}
      remove_labels: {resolve: label, name: "{{ input.change.remove_labels }}", args: "{{ here }}"}
      add_people: {resolve: member, name: "{{ input.change.add_assignees }}", args: "{{ here }}"}
      remove_people: {resolve: member, name: "{{ input.change.remove_assignees }}", args: "{{ here }}"}
      labels:
        when: add_labels or remove_labels
        use: _edited_list
        args: {what: label, old: "{{ input.issue.labels }}", add: "{{ add_labels }}", remove: "{{ remove_labels }}"}
      people:
        when: add_people or remove_people
        use: _edited_list
        args: {what: person, old: "{{ input.issue.assignees }}", add: "{{ add_people }}", remove: "{{ remove_people }}"}
    result: {labels: "{{ labels }}", assignees: "{{ people }}"}

  # Refuses a parent that is the item itself, or below it. Plane would accept both.
  _no_loop:
    input: [issue, parent]
    steps:
      near: {let: "{{ input.issue.id in [input.parent.id, input.parent.parent.id | default] }}"}
      ancestors:
        when: input.parent.parent and not near
        each: "{{ range(40) }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ (previous.value or input.parent).parent.project_id }}"
          workItem: "{{ (previous.value or input.parent).parent.id }}"
          params: {fields: [id, parent], expand: [parent]}
        catch: [not_found, forbidden]
        until: not result.value.parent or result.value.parent.id == input.issue.id
      loop:
        when: near or (ancestors | last).value.parent
        fail: "{{ input.parent.key }} cannot be the parent of {{ input.issue.key }}: an item would be its own ancestor."

  # The HTML that replaces a description, keeping the blocks whose text is the same, and the `people` that the old one mentions.
  # Without `description`, it is empty.
  _new_description:
    input: [issue, description?, format?]
    steps:
      old: {use: _description, args: "{{ input }}"}
      unreadable: {when: old.error, fail: "The description of {{ input.issue.key }} can be changed only in Plane. {{ old.error }}"}
      unseen:
        when: input.description and old.shown | length < old.length
        fail: >-
          The description of {{ input.issue.key }} is too long to have been read whole, so replacing it could lose text.
          Use plane_edit_description.
    result:
      html: "{{ input.description | html(format=input.format, old=input.issue.description_html, people=old.people) or '<p></p>' }}"
      people: "{{ old.people }}"

  # What `_apply_update` and `_join_all` need. `change` comes from `_checked_change`.
  _plan_update:
    input: [issue, change]
    steps:
      issue: {let: "{{ input.issue }}"}
      clear: {let: "{{ input.change.clear }}"}
      old: {let: "{{ issue | merge(parent=issue.parent.id if issue.parent else none) }}"}
      fields: {use: _fields, args: {project: "{{ issue.project }}", given: "{{ input.change }}"}}
      lists: {use: _edited_lists, args: "{{ input }}"}
      text: {when: "input.change.description or 'description' in clear", use: _new_description, args: "{{ input.change | merge(input) }}"}
      cleared:
        let:
          start_date: "{{ none if 'start_date' in clear }}"
          target_date: "{{ none if 'target_date' in clear }}"
          parent: "{{ none if 'parent' in clear }}"
      wanted: {let: "{{ fields.data | merge(lists, cleared, description_html=text.html) }}"}
      dates: {when: wanted.start_date or wanted.target_date, use: _dates_in_order, args: "{{ old | merge(wanted) }}"}
      ancestry: {when: fields.parent, use: _no_loop, args: {issue: "{{ issue }}", parent: "{{ fields.parent }}"}}
      # Only what differs is sent, so that sending a change again changes nothing.
      data: {let: "{{ wanted | unlike(old) }}"}
      old_parent: {when: old.parent and data.parent is defined, use: _parent_key, args: "{{ input }}"}
      names:
        use: _field_names
        args:
          project: "{{ issue.project.id }}"
          row: "{{ old }}"
          wanted: "{{ data | list }}"
          parents: "{{ [fields.parent, {'id': old.parent, 'key': old_parent} if old_parent] }}"
      places:
        use: _plan_moves
        args:
          issue: "{{ issue }}"
          cycle: "{{ none if 'cycle' in clear else fields.cycle }}"
          module: "{{ none if 'module' in clear else fields.module }}"
    result: "{{ places | merge(old=old, data=data, names=names | merge(mentions=text.people)) }}"

  # The `moves` that an item must make, and what it must leave. Null is no cycle, or no module.
  _plan_moves:
    input: [issue, cycle?, module?]
    steps:
      here: {let: {type: module, project: "{{ input.issue.project.id }}"}}
      mover: {let: {id: "{{ input.issue.id }}", key: "{{ input.issue.key }}"}}
      # Joining a cycle leaves the old one by itself, so naming that is worth only a few requests.
      was: {when: input.cycle is defined, use: _cycle_of, args: {issue: "{{ input.issue }}", most: "{{ 6 if input.cycle }}"}}
      target: {when: input.module, use: _group_items, args: "{{ here | merge(group={'id': input.module.group}) }}"}
      modules: {when: input.module is none, use: _all_group_items, args: "{{ here }}"}
      to_cycle:
        when: input.cycle and was.id != input.cycle.group
        let: "{{ input.cycle | merge(mover, says='cycle: ' ~ was.name ~ ' → ' ~ input.cycle.name) }}"
      to_module:
        when: input.module and mover.id not in target.ids
        let: "{{ input.module | merge(mover, says='module: added to ' ~ input.module.name) }}"
    result:
      moves: ["{{ to_cycle }}", "{{ to_module }}"]
      leave_cycle: "{{ was if input.cycle is none and was.id }}"
      leave_modules: "{{ modules | where('ids', 'has', mover.id) }}"

  # Writes a planned update, and gives its changes as lines. Its `moves` are left to `_join_all`.
  _apply_update:
    input: [old, data, names, leave_cycle?, leave_modules?]
    steps:
      ids: {let: {project: "{{ input.old.project.id }}", workItem: "{{ input.old.id }}"}}
      sent:
        when: input.data
        call: v1.workspaces.projects.workItems.update
        args: "{{ ids | merge(data=input.data) }}"
        before: "{{ input.old }}"
        catch: [unstored, invalid]
      rejected: *rejected
      row: {let: "{{ sent.value or sent.partial }}"}
      changes:
        when: row
        let: "{% from 'fields.j2' import changes %}{{ changes(input.data, input.old, row, input.names) }}"
        note: "{{ input.old.key ~ ' ' ~ result | lines | join(', ') if result }}"
      unstored:
        when: sent.error
        fail: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, row, input.names, sent.error) or sent.error }}"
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
      left:
        let:
          - "{{ 'cycle: ' ~ input.leave_cycle.name ~ ' → (none)' if input.leave_cycle }}"
          - "{{ 'module: ' ~ input.leave_modules | pluck('name') | listed ~ ' → (none)' if input.leave_modules }}"
    result: "{{ changes | lines + left }}"

  # One whole update. Gives {key, changes}.
  update_issue:
    input: &update_inputs
      key: key
      title?: title
      description?: string
      format?: format
      <<: &changes
        <<: *fields
        start_date?: _date_or_null
        target_date?: _date_or_null
        add_assignees?: _some_names
        remove_assignees?: _some_names
        add_labels?: _some_names
        remove_labels?: _some_names
      comment?: string
      link?: _url
      clear?: {minItems: 1, items: {enum: [description, start_date, target_date, parent, cycle, module]}}
    steps:
      change: {use: _checked_change, args: "{{ input }}"}
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: _plan_update, args: {issue: "{{ issue }}", change: "{{ change }}"}}
      html: {let: "{{ input.comment | html(format=input.format) }}"}
      # The first failure ends the writes, and the error names those that it left out.
      written: {use: _apply_update, args: "{{ plan }}", catch: true}
      moves: {when: not written.error, use: _join_all, args: {moves: "{{ plan.moves }}"}}
      errors: {let: "{{ [written.error] + moves | pluck('error') }}"}
      linked: {when: input.link and not errors, use: _link, args: {issue: "{{ issue }}", url: "{{ input.link }}"}, catch: true}
      commented: {when: html and not (errors or linked.error), use: comment, args: {issue: "{{ issue }}", html: "{{ html }}"}, catch: true}
      problems:
        let:
          - "{{ errors | join(' ') if errors }}"
          - "{{ 'The link failed. ' ~ linked.error if linked.error }}"
          - "{{ 'The comment failed. ' ~ commented.error if commented.error }}"
      left_out:
        let:
          - "{{ plan.moves | pluck('type') if written.error }}"
          - "{{ 'link' if input.link and not linked }}"
          - "{{ 'comment' if html and not commented }}"
      failed:
        when: problems
        fail: "{{ problems | join(' ') }}{{ ' Not attempted: ' ~ left_out | flatten | join(', ') ~ '.' if left_out | flatten }}"
      added:
        let:
          - "{{ ('link: added ' if linked.value else 'link: already there, ') ~ input.link if linked }}"
          - "{{ 'comment: added' if commented }}"
    result: {key: "{{ issue.key }}", changes: "{{ written.value + moves | pluck('says') + added }}"}

  # ---- Many items at once

  # The items of those keys that share a project with two others. One page of the project saves a request for each.
  _listed_issues:
    input: [keys, change]
    steps:
      keys: {each: "{{ input.keys }}", use: _key, args: {text: "{{ item }}"}, catch: true}
      lists:
        each: [assignees, labels]
        when: input.change[item] is defined or input.change['add_' ~ item] or input.change['remove_' ~ item]
        let: "{{ item }}"
      pages:
        each: "{{ keys | pluck('value') | group('identifier') | where('count', '>', 2) }}"
        use: _numbered_issues
        args: {identifier: "{{ item.key }}", numbers: "{{ item.rows | pluck('number') | unique }}", lists: "{{ lists }}"}
        catch: true
    result: "{{ pages | pluck('value') | flatten }}"

  # Those of a project's items with these numbers that few pages reach. `lists` are the costly fields to read too.
  _numbered_issues:
    input: [identifier, numbers, lists]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      params:
        let:
          fields: "{{ ['id', 'sequence_id', 'state', 'priority', 'start_date', 'target_date', 'parent'] + input.lists }}"
          expand: [parent]
          order_by: -sequence_id
      newest: {call: v1.workspaces.projects.workItems.list, args: {project: "{{ project.id }}", params: "{{ params }}"}}
      older: {when: newest.next_page_results, let: "{{ input.numbers | select('lt', newest.results[-1].sequence_id) }}"}
      # How many rows at most lie before the last of the older ones, from each end.
      rows_up: {when: older, let: "{{ older | max }}"}
      rows_down: {when: older, let: "{{ newest.results[0].sequence_id - older | min }}"}
      further:
        when: older and [rows_up, rows_down] | min < newest.results | length * (older | length - 1)
        call: v1.workspaces.projects.workItems.iterate
        args: {project: "{{ project.id }}", params: "{{ params | merge(order_by='sequence_id' if rows_up < rows_down) }}"}
        where: row.sequence_id in older
        until: row.sequence_id >= older | max if rows_up < rows_down else row.sequence_id <= older | min
      issues:
        each: "{{ newest.results | where('sequence_id', 'in', input.numbers) + further }}"
        let: "{{ item | merge(project=project, key=project.identifier ~ '-' ~ item.sequence_id) }}"
    result: "{{ issues }}"

  # `_plan_update` for one key, whose item may be among those `listed`.
  _plan_listed:
    input: [key, listed, change]
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      known: {when: given, let: "{{ input.listed | where('key', '==', given.key) | first }}"}
      fetched: {when: not known, use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: _plan_update, args: {issue: "{{ known or fetched }}", change: "{{ input.change }}"}}
    result: "{{ plan }}"

  # How one key's `plan` ended, given all updates `done` and all `moves`: what was `made`, and any `error`.
  _update_outcome:
    input: [plan, done, moves]
    steps:
      old: {let: "{{ input.plan.value.old }}"}
      written: {let: "{{ input.done | where('item.old.id', '==', old.id) | first if old else input.plan }}"}
      moves: {when: old, let: "{{ input.moves | where('id', '==', old.id) }}"}
      failure: {let: "{{ ([written] + moves) | selectattr('error') | first }}"}
    result:
      key: "{{ old.key or input.plan.item }}"
      made: "{{ (written.value or written.done) + moves | rejectattr('error') | pluck('says') }}"
      error: "{{ failure.error }}"
      kind: "{{ failure.kind }}"

  # How one create ended, given all `moves`. An item that exists has no `kind`, so it is never among those to send again.
  _create_outcome:
    input: [done, number, moves]
    steps:
      new: {let: "{{ input.done.value }}"}
      moves: {when: new, let: "{{ input.moves | where('id', '==', new.row.id) }}"}
      errors: {let: "{{ [input.done.error, new.unstored] + moves | pluck('error') }}"}
    result:
      key: "{{ new.key or 'item ' ~ input.number }}"
      title: "{{ input.done.item.data.name | cut(100) }}"
      new: "{{ new }}"
      moves: "{{ moves | rejectattr('error') }}"
      error: "{{ errors | join(' ') if errors }}"
      kind: "{{ input.done.kind }}"

  # ---- The sections of plane_get_issue. Each gives `lines`, and the `count` of all there are.

  # The sub-items in the item's own project. No route lists them, but in this order the items without a parent come last.
  _children:
    input: [issue]
    steps:
      project: {let: "{{ input.issue.project }}"}
      rows:
        call: v1.workspaces.projects.workItems.iterate
        args: {project: "{{ project.id }}", params: {fields: [id, sequence_id, name, state, parent], order_by: parent_id}}
        where: row.parent == input.issue.id
        until: row.parent is none
      states: {when: rows, rows: state, ids: "{{ rows | pluck('state') }}", args: {project: "{{ project.id }}"}}
      lines:
        each: "{{ rows | order('sequence_id') }}"
        let: "{{ project.identifier }}-{{ item.sequence_id }} | {{ states.names[item.state] | default('no state') }} | {{ item.name }}"
    result: &all_lines {lines: "{{ lines }}", count: "{{ lines | length }}"}

  # The first related items. A relation carries only ids, so each costs a request.
  _related:
    input: [issue]
    steps:
      relations: {use: _relations, args: "{{ input }}"}
      others:
        each: "{{ relations[:20] }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ item.project_id }}"
          workItem: "{{ item.issue_id }}"
          params: {fields: [id, sequence_id, name, state, project], expand: [state, project]}
        catch: [not_found, forbidden, refused]
      lines:
        each: "{{ others }}"
        let: >-
          {% set other = item.value %}{{ item.item.type }} {% if other %}{{ other.project.identifier }}-{{ other.sequence_id }}
          | {{ other.state.name if other.state else 'no state' }} | {{ other.name }}{% else %}an archived or hidden item{% endif %}
    result: {lines: "{{ lines }}", count: "{{ relations | length }}"}

  # The web links, oldest first.
  _links:
    input: [issue]
    steps:
      rows: {call: v1.workspaces.projects.workItems.links.iterate, args: *of_issue}
      lines: {each: "{{ rows | order('created_at') }}", let: "{{ item.url }}{{ ' | ' ~ item.title if item.title }}"}
    result: *all_lines

  # The attached files, oldest first, with their `rows` too.
  _attachments:
    input: [issue]
    steps:
      listed: {call: v1.workspaces.projects.workItems.attachments.list, args: *of_issue}
      rows: {let: "{{ listed | order('created_at') }}"}
      lines: {each: "{{ rows }}", let: "{{ item.attributes.name }} | {{ item.attributes.size | int | plural('byte') }}"}
    result: {<<: *all_lines, rows: "{{ rows }}"}

  # The changes that Plane logged, newest first.
  _history:
    input: [issue]
    steps:
      rows:
        call: v1.workspaces.projects.workItems.activities.iterate
        args:
          <<: *of_issue
          params: {fields: [id, verb, field, old_value, new_value, old_identifier, new_identifier, actor, created_at], expand: [actor]}
      projects: {when: rows, rows: project}
      people: {when: rows, rows: member, args: {project: "{{ input.issue.project.id }}"}}
      lines:
        each: "{{ rows | reverse }}"
        let: "{% from 'history.j2' import line %}{{ line(item, people.names, projects | pluck('identifier')) }}"
    result: *all_lines

  # ---- Relations and intake

  # An item's relations, each as {type, project_id, issue_id}.
  _relations:
    input: [issue]
    steps:
      lists: {call: v1.workspaces.projects.workItems.relations.list, args: *of_issue}
      typed: {each: "{{ lists | list }}", let: "{{ lists[item] | map('merge', {'type': item}) }}"}
    result: "{{ typed | flatten }}"

  # Relates an item to those of the keys `to`. Gives all that were `found`, and the ids of the `new` ones.
  _relate:
    input: [issue, relation, to]
    steps:
      named: {each: "{{ input.to }}", use: issue, args: {key: "{{ item }}"}}
      found: {let: "{{ named | unique(attribute='id') }}"}
      known: {use: _relations, args: "{{ input }}"}
      itself: {when: "input.issue.id in found | pluck('id')", fail: "{{ input.issue.key }} cannot be related to itself."}
      # Plane keeps one relation per pair, ignores a second, and its API cannot remove one.
      other_type:
        each: "{{ known | where('type', '!=', input.relation) | where('issue_id', 'in', found | pluck('id')) }}"
        fail: >-
          {{ input.issue.key }} already has the relation {{ item.type }} to {{ (found | index('id'))[item.issue_id].key }}.
          Remove that in Plane first.
      new: {let: "{{ found | where('id', 'not in', known | pluck('issue_id')) }}"}
      posted:
        when: new
        call: v1.workspaces.projects.workItems.relations.create
        args: {<<: *of_issue, data: {relation_type: "{{ input.relation }}", issues: "{{ new | pluck('id') }}"}}
        catch: [unknown_outcome]
      # Plane's answer gives `blocking` as `blocked_by`, so only the list tells what was stored.
      after: {when: new, use: _relations, args: "{{ input }}", catch: true}
      stored: {let: "{{ (after.value or []) | where('type', '==', input.relation) | pluck('issue_id') }}"}
      made:
        let: "{{ new | where('id', 'in', stored) | pluck('key') }}"
        note: "{{ 'sent the request' if after.error else [input.issue.key, input.relation, result | join(', ')] | join(' ') if result }}"
      unchecked: {when: after.error, fail: "The relation could not be read back. {{ after.error }} {{ posted.error }}"}
      missed: {let: "{{ new | pluck('key') | reject('in', made) }}"}
      ignored: {when: missed, fail: "Plane has no such relation to {{ missed | join(', ') }} after the request. {{ posted.error }}"}
    result: {found: "{{ found }}", new: "{{ new | pluck('id') }}"}

  # The intake requests of some projects, oldest first.
  _intake_requests:
    input: [projects]
    steps:
      identifiers: {let: "{{ input.projects | index('id', 'identifier') }}"}
      lists:
        each: "{{ input.projects }}"
        call: v1.workspaces.projects.intakes.iterate
        args: {project: "{{ item.id }}", params: {fields: [id, issue, issue_detail, status, project, created_at]}}
      rows:
        each: "{{ lists | flatten | order('created_at') }}"
        let:
          id: "{{ item.issue }}"
          key: "{{ identifiers[item.project] }}-{{ item.issue_detail.sequence_id }}"
          title: "{{ item.issue_detail.name }}"
          priority: "{{ item.issue_detail.priority }}"
          html: "{{ item.issue_detail.description_html }}"
          project: "{{ item.project }}"
          created_at: "{{ item.created_at }}"
          status: "{{ {-2: 'pending', -1: 'declined', 0: 'pending', 1: 'accepted', 2: 'a duplicate'}[item.status] }}"
    result: "{{ rows }}"

  # A request on one line, with the start of its text.
  _intake_line:
    input: [request, text]
    steps:
      start: {let: "{{ input.text | cut(150) }}"}
      parts:
        let:
          - "{{ input.request.key }}"
          - "{{ input.request.created_at | date }}"
          - "{{ input.request.priority if input.request.priority != 'none' }}"
          - "{{ input.request.title }}"
          - "{{ start ~ ('…' if start != input.text) if start }}"
    result: "{{ parts | join(' | ') }}"

  # One request by key, link or title. The routes for items do not see it until it is accepted.
  _intake_request:
    input: [key]
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      one: {when: given, use: project, args: {name: "{{ given.identifier }}"}}
      all: {when: not given, use: _my_projects}
      found:
        resolve: _intake_request
        name: "{{ given.key or input.key }}"
        args: {projects: "{{ [one] if one else all | selectattr('intake_view') }}"}
        catch: [no_match]
      switched_off: {when: found.error and one and not one.intake_view, fail: "Intake is switched off in {{ one.identifier }}."}
      missing: {when: found.error, fail: "{{ found.error }}"}
    result: "{{ found.value }}"

  # Accepts or declines one request, and says which. Plane silently ignores anyone but an admin.
  _triage:
    input: [request, decision]
    steps:
      request: {let: "{{ input.request }}"}
      wanted: {let: "{{ 'accepted' if input.decision == 'accept' else 'declined' }}"}
      in_project:
        when: request.status == 'accepted' and wanted != 'accepted'
        fail: It was accepted already, and is an ordinary item now. Cancel it instead.
      sent:
        when: request.status != wanted
        call: v1.workspaces.projects.intakes.update
        args: {project: "{{ request.project }}", intake: "{{ request.id }}", data: {status: "{{ 1 if wanted == 'accepted' else -1 }}"}}
        catch: [unstored, forbidden, invalid]
      ignored:
        when: sent.error
        fail: >-
          It is still {{ request.status }}: only an admin of the project may {{ input.decision }} it.
          {{ sent.error if sent.kind == 'invalid' }}
    result: "{{ wanted if sent else 'was ' ~ wanted ~ ' already' }}"

  # ---- The generic tools

  # The arguments to send for a catalog method. Refuses v2 where there is none.
  _api_args:
    input: [resource, method, args?]
    steps:
      method: {let: "{{ describe(input.resource, input.method).method }}"}
      v2: {when: method.api == 'v2', use: _has_v2}
      no_v2:
        when: v2 is false
        fail: >-
          This Plane has no API v2. Use the task tools, or
          {% if method.counterpart %}the same call as {{ method.counterpart }}{% else %}plane_resources with api: "v1"{% endif %}.
      ids: {when: method.api == 'v1', use: _path_ids, args: "{{ input.args }}"}
    result: "{{ input.args | merge(ids) }}"

  # v1 wants UUIDs in its paths, so a name or a key is turned into one.
  _path_ids:
    input: [project?, workItem?, identifier?, intake?, state?, label?, cycle?, module?]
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
      key: {when: "'identifier' in named", use: _key, args: {text: "{{ input.identifier | string }}"}}
      request: {when: "'intake' in named", use: _intake_request, args: {key: "{{ input.intake | string }}"}}
      state: {when: "'state' in named", resolve: state, name: "{{ input.state }}", args: "{{ here }}"}
      label: {when: "'label' in named", resolve: label, name: "{{ input.label }}", args: "{{ here }}"}
      cycle: {when: "'cycle' in named", resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      module: {when: "'module' in named", resolve: module, name: "{{ input.module }}", args: "{{ here }}"}
    result:
      project: "{{ project.id }}"
      workItem: "{{ issue.id }}"
      identifier: "{{ key.key }}"
      intake: "{{ request.id }}"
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
      v2: {use: _has_v2}
      projects: {when: workspace, rows: project, catch: true}
    output: |
      user: {{ me.display_name }} <{{ me.email }}>{{ (', ' ~ me.first_name ~ ' ' ~ me.last_name) | trim if me.first_name }}
      workspace: {{ workspace or '(not set: set PLANE_WORKSPACE, or send slug)' }}
      base URL: {{ base_url }}
      API: {{ 'v1 and v2' if v2 else 'v1 only' if v2 is false else 'v1; the probe for v2 failed' }}
      {{ 'Incomplete: the workspace could not be read. ' ~ projects.error if projects.error }}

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
      me: {use: _my_id}
      project: {when: input.project, use: project, args: {name: "{{ input.project }}"}}
      groups: {let: "{{ input.state_groups or ['backlog', 'unstarted', 'started'] }}"}
      found: {use: search, args: {project: "{{ project }}", person: "{{ me }}", state_groups: "{{ groups }}"}}
    template: my_issues.j2

  plane_search_issues:
    toolset: tasks
    description: >-
      Find or count items, open or closed, matching all filters, in one project or all. query is a phrase in title or description.
      Items have any of priority and all of labels. assignee may be me or none; cycle, current or none.
    input:
      project?: project
      assignee?: string
      <<: *filters
      limit?: {like: limit, default: 30}
      offset?: _offset
    steps:
      project: {when: input.project, use: project, args: {name: "{{ input.project }}"}}
      person: {resolve: member, name: "{{ input.assignee }}", args: {project: "{{ project.id }}"}}
      with_people: {let: "{{ input.count_by is undefined or input.count_by == 'assignee' }}"}
      # Reading many projects may use up the rate limit, so the names are cached first.
      early: {when: with_people and not input.project, rows: member, catch: true}
      found: {use: search, args: "{{ input | merge(project=project, person=person and person.id) }}"}
      page: {let: "{{ found.rows if input.count_by else found.rows[input.offset or 0:][:input.limit] }}"}
      assigned: {when: with_people, let: "{{ page | group('assignees') | pluck('key') | select }}"}
      people: {when: assigned, use: _people_names, args: {ids: "{{ assigned }}", project: "{{ project.id }}"}}
      counts: {when: input.count_by, use: _counts, args: {found: "{{ found }}", by: "{{ input.count_by }}", people: "{{ people }}"}}
    template: search.j2

  plane_get_issue:
    toolset: tasks
    description: >-
      One item, with its description as Markdown. offset reads on in a long one.
      In every tool, a key is like ACME-130, or a link, or a whole title.
    input:
      key: key
      include?: {items: {enum: [comments, children, relations, links, attachments, history, cycle]}}
      offset?: _offset
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}", expand: [state, assignees, labels]}}
      its: {let: {issue: "{{ issue }}"}}
      description: {use: _description, args: "{{ its | merge(offset=input.offset) }}"}
      parent: {when: issue.parent, use: _parent_key, args: "{{ its }}"}
      cycle: {when: "'cycle' in input.include", use: _cycle_of, args: "{{ its }}", catch: true}
      children: {when: "'children' in input.include", use: _children, args: "{{ its }}", catch: true}
      relations: {when: "'relations' in input.include", use: _related, args: "{{ its }}", catch: true}
      links: {when: "'links' in input.include", use: _links, args: "{{ its }}", catch: true}
      attachments: {when: "'attachments' in input.include", use: _attachments, args: "{{ its }}", catch: true}
      history: {when: "'history' in input.include", use: _history, args: "{{ its }}", catch: true}
      comments: {when: "'comments' in input.include", use: _discussion, args: "{{ its }}", catch: true}
    template: issue.j2

  plane_get_issue_images:
    toolset: tasks
    description: Save an item's images, and optionally attachments, as files in an absolute dir, or return them inline.
    input: {key: key, dir?: string, inline?: boolean, attachments?: boolean}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      ids: {let: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}"}}
      comments: {use: _comments, args: {issue: "{{ issue }}"}, catch: true}
      attached: {when: input.attachments, use: _attachments, args: {issue: "{{ issue }}"}, catch: true}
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
        each: "{{ attached.value.rows }}"
        call: v1.workspaces.projects.workItems.attachments.retrieve
        args: "{{ ids | merge(attachment=item.id) }}"
        save: {name: "{{ item.attributes.name }}", dir: "{{ input.dir }}", folder: "{{ issue.key }}", inline: "{{ input.inline }}"}
        catch: true
    error: (saved or files) and not (saved + files) | selectattr('value')
    template: images.j2

  plane_list_comments:
    toolset: tasks
    description: An item's comments, oldest first.
    input: {key: key, offset?: _offset}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      comments: {use: _discussion, args: {issue: "{{ issue }}"}}
    output: |
      {% from "comments.j2" import discussion %}
      {{ issue.key }} has {{ comments.count | plural('comment') }}.
      {{ discussion(comments, input.offset or 0, 18000) }}

  plane_add_comment:
    toolset: tasks
    description: Comment on an item, in plain text unless format is markdown.
    input: {key: key, text: string, format?: format}
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      posted: {use: comment, args: {issue: "{{ issue }}", html: "{{ input.text | html(format=input.format) }}"}}
    output: Commented on {{ issue.key }}.

  plane_create_issue:
    toolset: tasks
    description: >-
      Create an item. It is assigned to me unless assignees is given; [] is nobody.
      description is plain text unless format is markdown. parent is a key.
    input: *create_inputs
    steps:
      created: {use: create_issue, args: "{{ input }}"}
    output: |
      {% from "fields.j2" import stored %}
      Created {{ created.key }}: {{ created.row.name }}
      {{ created.url }}
      {{ stored(created.row, created.names, created.moves) }}

  plane_update_issue:
    toolset: tasks
    description: >-
      Change an item, and add a comment or link, in one call. Send only what changes.
      assignees, labels and description replace the whole value; add_ and remove_ keep the rest. clear empties fields.
    input: *update_inputs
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
    description: A project's members, by name and email.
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
    description: Make one change to many items, with the fields of plane_update_issue.
    input:
      keys: _keys
      <<: *changes
      clear?: {minItems: 1, items: {enum: [start_date, target_date, parent, cycle, module]}}
    steps:
      change: {use: _checked_change, args: "{{ input | merge(key=input.keys) }}"}
      listed: {use: _listed_issues, args: {keys: "{{ input.keys }}", change: "{{ change }}"}}
      plans:
        each: "{{ input.keys }}"
        use: _plan_listed
        args: {key: "{{ item }}", listed: "{{ listed }}", change: "{{ change }}"}
        catch: true
      # Two keys may name one item, such as its key and its title.
      done: {each: "{{ plans | pluck('value') | unique(attribute='old.id') }}", use: _apply_update, args: "{{ item }}", catch: true}
      moves: {use: _join_all, args: {moves: "{{ done | rejectattr('error') | pluck('item.moves') | flatten }}"}}
      outcomes: {each: "{{ plans }}", use: _update_outcome, args: {plan: "{{ item }}", done: "{{ done }}", moves: "{{ moves }}"}}
    error: not outcomes | rejectattr('error')
    template: updated_issues.j2

  plane_create_issues:
    toolset: planning
    description: Create many items, such as the sub-items of a parent.
    input:
      project: project
      items: {minItems: 1, maxItems: 50, items: {fields: {title: title, description?: string, <<: *fields}}}
      parent?: key
      format?: format
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      plans: {each: "{{ input['items'] }}", use: _plan_create, args: "{{ input | merge(item, project=project.id) }}", catch: true}
      unplanned: {each: "{{ plans }}", when: item.error, let: {number: "{{ position }}", error: "{{ item.error }}"}}
      refused:
        when: unplanned
        fail: >-
          {% for same in unplanned | group('error') %}{{ 'Item' if same.count == 1 else 'Items' }}
          {{ same.rows | join(', ', attribute='number') }}: {{ same.key }} {% endfor %}
      done: {each: "{{ plans | pluck('value') }}", use: _apply_create, args: "{{ item }}", catch: true}
      moves: {use: _join_all, args: {moves: "{{ done | pluck('value.moves') | flatten }}"}}
      outcomes: {each: "{{ done }}", use: _create_outcome, args: {done: "{{ item }}", number: "{{ position }}", moves: "{{ moves }}"}}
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
      people: {use: _mentioned, args: {issue: "{{ issue }}"}}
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
    description: Add a url, with a title, to an item. Or add a relation, read as key blocking to.
    input:
      key: key
      url?: _url
      title?: string
      relation?: {enum: [blocking, blocked_by, duplicate, relates_to]}
      to?: {items: key}
    steps:
      unclear:
        when: (input.relation or input.to) if input.url else (input.title or not input.relation or not input.to)
        fail: Send either url, with a title if you like, or relation with to.
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      linked: {when: input.url, use: _link, args: "{{ input | merge(issue=issue) }}"}
      related: {when: input.relation, use: _relate, args: "{{ input | merge(issue=issue) }}"}
    output: |
      {% for other in related.found %}
      {{ issue.key }} {{ input.relation }} {{ other.key }} ({{ other.name }}){{ ', as it was already' if other.id not in related.new }}
      {% else %}
      {{ issue.key }} {{ 'now links' if linked else 'already linked' }} to {{ input.url }}
      {{- (' as "' ~ input.title ~ '"' if linked else '. Its title was not changed.') if input.title }}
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
        use: _group_items
        args: {type: module, project: "{{ project.id }}", group: "{{ item }}", params: {fields: [id, state], expand: [state]}}
        catch: true
    template: modules.j2

  plane_list_intake:
    toolset: planning
    description: A project's requests awaiting triage.
    input: {project: project}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      requests: {use: _intake_requests, args: {projects: ["{{ project }}"]}}
      # No other tool shows a request's text before it is accepted.
      texts: {each: "{{ requests | where('status', '==', 'pending') }}", let: "{{ item.html | markdown | trim }}", catch: true}
      lines: {each: "{{ texts }}", use: _intake_line, args: {request: "{{ item.item }}", text: "{{ item.value or '' }}"}}
    template: intake.j2

  plane_triage:
    toolset: planning
    description: Accept or decline intake requests.
    input: {keys: _keys, decision: {enum: [accept, decline]}}
    steps:
      found: {each: "{{ input.keys }}", use: _intake_request, args: {key: "{{ item }}"}, catch: true}
      done:
        each: "{{ found | pluck('value') | unique(attribute='id') }}"
        use: _triage
        args: {request: "{{ item }}", decision: "{{ input.decision }}"}
        catch: true
      by_id: {let: "{{ done | index('item.id') }}"}
      outcomes:
        each: "{{ found }}"
        let: "{{ (by_id[item.value.id] if item.value else item) | merge(key=item.value.key or item.item) }}"
    error: not done | selectattr('value')
    template: triage.j2

  # ---- api

  plane_resources:
    toolset: api
    description: Search Plane's whole API for what the other tools lack. Self-hosted Plane may have only v1.
    input: {query?: string, api?: {enum: [v2, v1]}, slug?: null}
    steps:
      v2: {when: input.api != 'v1', use: _has_v2}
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
    description: >-
      Run an API method, with args as plane_describe shows. limit is the rows of iterate.
      Before a destructive one, ask the user, then send confirm true.
    input: &api_call {resource: string, method: string, args?: object, limit?: _row_limit}
    steps:
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: destructive, args: "{{ input.args }}", send: false}
      args: {use: _api_args, args: "{{ input }}"}
      reply: {call: "{{ input.resource }}.{{ input.method }}", allow: destructive, args: "{{ args }}", limit: "{{ input.limit or 100 }}"}
    template: reply.j2
    max_tokens: 250000

  plane_read:
    toolset: api
    description: plane_call for methods that only read.
    input: *api_call
    steps:
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: read, args: "{{ input.args }}", send: false}
      args: {use: _api_args, args: "{{ input }}"}
      reply: {call: "{{ input.resource }}.{{ input.method }}", allow: read, args: "{{ args }}", limit: "{{ input.limit or 100 }}"}
    template: reply.j2
    max_tokens: 250000

# The built-in tools. docs/kit.md explains the language.
# An input `project` or `key` resolves itself, and steps read its row as `project` or `issue`.
# The routines and lookups that the tools use are in the included files, by topic.
# A name that starts with `_` is private, so that no entry of a user's kit replaces it by accident.
extends: none
templates: ../templates
include:
  - kit/inputs.yaml
  - kit/editions.yaml
  - kit/people.yaml
  - kit/projects.yaml
  - kit/items.yaml
  - kit/text.yaml
  - kit/drafts.yaml
  - kit/membership.yaml
  - kit/tables.yaml
  - kit/views.yaml
  - kit/search.yaml
  - kit/asking.yaml
  - kit/moves.yaml
  - kit/fields.yaml
  - kit/batch.yaml
  - kit/create.yaml
  - kit/create_many.yaml
  - kit/update.yaml
  - kit/update_many.yaml
  - kit/archived.yaml
  - kit/sections.yaml
  - kit/links.yaml
  - kit/intake.yaml
  - kit/types.yaml
  - kit/pages.yaml
  - kit/api.yaml
  - kit/setup.yaml
  - kit/setup_lists.yaml
  - kit/closing.yaml
  - kit/deleting.yaml
  - kit/one_comment.yaml
  - kit/copying.yaml
  - kit/prompts.yaml

tools:
  # ---- tasks

  plane_whoami:
    toolset: tasks
    description: My user, workspace and Plane instance.
    steps:
      me: {use: me}
      v2: {use: _has_v2}
      projects: {when: workspace, rows: project, catch: true}
    output: |
      user: {{ me.display_name }} <{{ me.email }}>
      {{- (', ' ~ me.first_name ~ ' ' ~ me.last_name) | trim if me.first_name }}
      workspace: {{ workspace or '(not set: set PLANE_WORKSPACE, or send slug)' }}
      base URL: {{ base_url }}
      API: {{ 'v1 and v2' if v2 else 'v1 only' if v2 is false else 'v1; the probe for v2 failed' }}
      {{ 'Incomplete: the workspace could not be read. ' ~ projects.error if projects.error }}
    result:
      person: "{{ me.display_name }}"
      name: "{{ (me.first_name ~ ' ' ~ me.last_name) | trim }}"
      email: "{{ me.email }}"
      workspace: "{{ workspace or none }}"
      base_url: "{{ base_url }}"
      has_v2: "{{ v2 }}"
      incomplete: ["{{ 'The workspace could not be read. ' ~ projects.error if projects.error }}"]

  plane_list_projects:
    toolset: tasks
    description: Projects and their identifiers.
    input: {offset?: _offset}
    steps:
      projects: {rows: project}
      usable: {use: _usable_ids}
      rows:
        each: "{{ projects | order('identifier') }}"
        let:
          identifier: "{{ item.identifier }}"
          name: "{{ item.name }}"
          status: "{{ 'archived' if item.archived_at else 'joined' if item.id in usable else 'not joined' }}"
    output: |
      {% from "_lines.j2" import page %}
      {% call(row) page(rows, input.offset, 'The workspace has no project that this user can see.') -%}
      {{ row.identifier }} | {{ row.name }}{{ ' (' ~ row.status ~ ')' if row.status != 'joined' }}
      {%- endcall %}
    result:
      rows: "{{ rows[input.offset or 0:] }}"
      columns: [identifier, status, name]
      csv_columns: [identifier, name, status]

  plane_list_my_issues:
    toolset: tasks
    otherwise: For other filters, use plane_search_issues or plane_query.
    description: Items assigned to me, by default the open ones.
    input: {project?: project, state_groups?: state_groups, limit?: {like: limit, default: 50}}
    steps:
      me: {use: _my_id}
      groups: {let: "{{ input.state_groups or ['backlog', 'unstarted', 'started'] }}"}
      filters: {use: _filters, args: {project: "{{ project }}", person: "{{ me }}", state_groups: "{{ groups }}"}}
      # A user's template may count the rows, or read any of them.
      matched:
        use: _find
        args:
          where: "{{ filters.where }}"
          limit: "{{ input.limit if not _own_template }}"
          whole: "{{ as_data or _own_template }}"
      found: {use: _found, args: {matched: "{{ matched }}"}}
      people: {when: as_data, use: _assigned, args: {rows: "{{ found.rows[:input.limit] }}", project: "{{ project }}"}}
      rows: {when: as_data, use: _item_rows, args: {rows: "{{ found.rows[:input.limit] }}"}}
    template: my_issues.j2
    result:
      rows: "{{ rows }}"
      total: "{{ found.total }}"
      columns: [key, state, priority, target_date, title]
      csv_columns: "{{ rows.columns }}"
      incomplete: "{{ found.incomplete }}"

  plane_search_issues:
    toolset: tasks
    otherwise: For any other filter, such as who created an item, use plane_query.
    description: >-
      Find or count unarchived items, open or closed, matching all filters, in one project or all. query: words in title
      or description, or a "phrase". similar_to: a key or a report's text, to find duplicates. Items have any of
      priority and all of labels. assignee may be me or none; cycle, current, next, previous or none.
    input:
      project?: project
      assignee?: string
      query?: string
      similar_to?: {type: string, branch: true}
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
      offset?: _offset
    steps:
      both:
        when: input.similar_to and (input.query or input.count_by)
        fail: similar_to ranks items by likeness, so it cannot go with query or count_by. Send one of them.
      person: {resolve: member, name: "{{ input.assignee }}", args: {project: "{{ project.id }}"}}
      # Reading many projects may use up the rate limit, so the names are cached beside the first request.
      early:
        when: input.count_by | default('assignee') == 'assignee'
        rows: member
        args: {project: "{{ project.id }}"}
        catch: true
      alike: {when: input.similar_to, use: _alike, args: {text: "{{ input.similar_to }}"}}
      filters:
        use: _filters
        args: "{{ input | merge(project=project, person=person and person.id, words=input.query) }}"
      where: {let: "{{ filters.where }}"}
      counted: {when: input.count_by, use: _count, args: {by: "{{ input.count_by }}", project: "{{ project }}"}}
      counts: {let: "{{ counted.rows }}"}
      # A user's template may count the rows, or read any of them. The built-in ones need only a page.
      matched:
        when: _own_template or not input.count_by
        use: _find
        args:
          alike: "{{ alike }}"
          limit: "{{ input.limit if not _own_template }}"
          offset: "{{ input.offset if not _own_template }}"
          whole: "{{ as_data or _own_template }}"
      page: {let: "{{ matched.rows[input.offset or 0:][:input.limit] if _own_template else matched.rows }}"}
      first_page: {let: "{{ input.query and not (input.count_by or input.offset) }}"}
      # A request in intake has no state, assignee or dates to filter by.
      intake:
        when: first_page and not input | list | reject('in', ['project', 'query', 'limit', 'sort', 'offset', 'slug'])
        use: _in_intake
      commented: {when: first_page and matched, use: _find, args: {in_comments: true, held: true, limit: 5}}
      nearest:
        when: first_page and not (matched.total or commented.total or intake.total)
        use: _find
        args: {alike: {title: "{{ input.query }}"}, held: true, limit: 5}
      people:
        use: _assigned
        args: {rows: "{{ page + commented.rows + nearest.rows }}", project: "{{ project }}"}
      rows: {when: as_data and not counted, use: _item_rows, args: {rows: "{{ page }}"}}
      found: {use: _found, args: {matched: "{{ matched }}", counted: "{{ counted }}", intake: "{{ intake }}"}}
      apart:
        let:
          - "{{ 'Awaiting triage: ' ~ intake.rows | pluck('key') | listed ~ '.' if intake.rows }}"
          - "{{ 'By a comment: ' ~ commented.rows | pluck('key') | listed ~ '.' if commented.rows }}"
          - "{{ 'Nearest, though they do not match: ' ~ nearest.rows | pluck('key') | listed ~ '.' if nearest.rows }}"
    template: search.j2
    result:
      rows: "{{ counts if counted else rows }}"
      total: "{{ found.total }}"
      columns: >-
        {{ ['name', 'count'] if counted else ['key', 'state', 'priority', 'assignees', 'target_date', 'title'] }}
      csv_columns: "{{ rows.columns }}"
      notes: "{{ filters.notes + apart }}"
      incomplete: "{{ found.incomplete }}"

  plane_get_issue:
    toolset: tasks
    description: >-
      One item, with its description as Markdown. offset reads on in that, and skip in included lists.
      In every tool, a key is like ACME-130, or a link, or a whole title.
    input:
      key: key
      include?: {items: {enum: [comments, children, relations, links, attachments, history, cycle, modules]}}
      offset?: _offset
      skip?: _offset
    steps:
      issue: {use: _issue_or_request, args: {key: "{{ input.key }}"}}
      description: {use: _description, args: {offset: "{{ input.offset }}"}}
      assignees: {use: _with_emails, args: {people: "{{ issue.assignees }}"}}
      parent: {when: issue.parent, use: _parent_key}
      custom: {when: issue.type_id | default, use: _custom_fields, catch: true}
      cycle: {when: "'cycle' in input.include", use: _cycle_of, catch: true}
      modules: {when: "'modules' in input.include", use: _modules_of, catch: true}
      comments: {when: "'comments' in input.include", use: _discussion, catch: true}
      children: {when: "'children' in input.include", use: _children, args: {skip: "{{ input.skip }}"}, catch: true}
      relations: {when: "'relations' in input.include", use: _related, args: {skip: "{{ input.skip }}"}, catch: true}
      links: {when: "'links' in input.include", use: _links, args: {skip: "{{ input.skip }}"}, catch: true}
      attachments:
        when: "'attachments' in input.include"
        use: _attachments
        args: {skip: "{{ input.skip }}"}
        catch: true
      history: {when: "'history' in input.include", use: _history, args: {skip: "{{ input.skip }}"}, catch: true}
      unread:
        each: >-
          {{ {} | merge(children=children, relations=relations, links=links, attachments=attachments, history=history,
                        description=description, type=custom, cycle=cycle, modules=modules, comments=comments)
             | items }}
        when: item[1].error
        let: The {{ item[0] }} could not be read. {{ item[1].error }}
    template: issue.j2
    result:
      key: "{{ issue.key }}"
      title: "{{ issue.name }}"
      project: "{{ project.identifier }}"
      state: "{{ issue.state.name if issue.state else none }}"
      state_group: "{{ issue.state.group if issue.state else none }}"
      priority: "{{ issue.priority }}"
      estimate: "{{ issue.estimate }}"
      intake: "{{ issue.intake | default }}"
      assignees: "{{ issue.assignees | pluck('display_name') | sort }}"
      labels: "{{ issue.labels | pluck('name') | sort }}"
      start_date: "{{ issue.start_date }}"
      target_date: "{{ issue.target_date }}"
      parent: "{{ parent or none }}"
      created_at: "{{ issue.created_at | time }}"
      updated_at: "{{ issue.updated_at | time }}"
      completed_at: "{{ issue.completed_at and issue.completed_at | time }}"
      url: "{{ issue.url }}"
      branch: "{{ (issue.key ~ ' ' ~ issue.name) | slug(60) }}"
      description: "{{ description.text }}"
      cycle: "{{ (cycle.value.name if cycle.value.id else none) if cycle.value }}"
      type: "{{ custom.value.type }}"
      custom_fields: "{{ custom.value.fields }}"
      modules: "{{ modules.value }}"
      comments: "{{ comments.value.rows }}"
      children: "{{ children.value.rows | default }}"
      relations: "{{ relations.value.rows }}"
      links: "{{ links.value.rows }}"
      attachments: "{{ attachments.value.rows }}"
      history: "{{ history.value.rows }}"
      incomplete: >-
        {{ unread + ['There are more relations. Send skip ' ~ ((input.skip or 0) + 20) ~ '.'
                     if relations.value.count > (input.skip or 0) + 20] }}

  plane_get_issue_images:
    toolset: tasks
    description: Save an item's images, and attachments if asked, in an absolute dir, or return them inline.
    input: {key: key, dir?: string, inline?: boolean, attachments?: boolean}
    steps:
      comments: {use: _comments, catch: true}
      attached: {when: input.attachments, use: _attachments, catch: true}
      numbered:
        each: "{{ ([issue.description_html] + comments.value | pluck('comment_html')) | images }}"
        let: "{{ item | merge(number=position) }}"
      saved:
        each: "{{ numbered | selectattr('asset') }}"
        use: _save_image
        args:
          asset: "{{ item.asset }}"
          stem: image-{{ item.number }}
          dir: "{{ input.dir }}"
          inline: "{{ input.inline }}"
        catch: true
      images:
        each: "{{ numbered }}"
        let: "{{ item | merge(saved | where('item.number', '==', item.number), item=item) }}"
      files:
        each: "{{ attached.value.files }}"
        call: v1.workspaces.projects.workItems.attachments.retrieve
        args: {attachment: "{{ item }}"}
        save: {name: "{{ item.name }}", dir: "{{ input.dir }}", folder: "{{ issue.key }}", inline: "{{ input.inline }}"}
        catch: true
      gaps:
        let:
          - "{{ (saved + files) | pluck('error') | length | plural('file') ~ ' not saved.'
                if (saved + files) | pluck('error') }}"
          - "{{ 'The comments could not be read. ' ~ comments.error if comments.error }}"
          - "{{ 'The attachments could not be listed. ' ~ attached.error if attached.error }}"
    error: (saved + files) | pluck('error') and not (saved + files) | pluck('value')
    template: images.j2
    result:
      key: "{{ issue.key }}"
      rows: "{{ (saved + files) | pluck('value') | pick('name', 'type', 'size', 'path') }}"
      csv_columns: [name, type, size, path]
      incomplete: "{{ gaps + (saved + files) | pluck('error') | unique }}"

  plane_list_comments:
    toolset: tasks
    description: An item's comments, oldest first.
    input: {key: key, offset?: _offset}
    steps:
      comments: {use: _discussion}
    output: |
      {% from "comments.j2" import discussion %}
      {{ issue.key }} has {{ comments.count | plural('comment') }}.
      {{ discussion(comments, input.offset or 0, 18000) }}
    result:
      key: "{{ issue.key }}"
      rows: "{{ comments.rows }}"
      csv_columns: [person, at, text]

  plane_add_comment:
    toolset: tasks
    description: >-
      Comment on an item, in plain text unless format is markdown. Here and in descriptions, @name mentions a member,
      and Markdown's ![](/path.png) uploads an image. attach takes absolute paths.
    input: {key: key, text: string, format?: format, attach?: _some_names}
    steps:
      draft: {use: _draft, args: {change: {text: "{{ input.text }}", format: "{{ input.format }}"}}}
      files: {each: "{{ input.attach }}", file: "{{ item }}"}
      attached: {use: _upload}
      posted: {use: _post_draft}
    output: |
      Commented on {{ issue.key }}{{ ', and attached ' ~ files | pluck('name') | listed if files }}.
      {{ draft.notes | join('\n') }}
    result:
      key: "{{ issue.key }}"
      url: "{{ issue.url }}"
      notes: "{{ draft.notes }}"

  plane_create_issue:
    toolset: tasks
    only_adds: true
    description: >-
      Create an item. It is assigned to me unless assignees is given; [] is nobody.
      description is plain text unless format is markdown. parent is a key.
    input:
      project: project
      title: title
      description?: string
      format?: format
      state?: string
      priority?: priority
      estimate?: string
      assignees?: names
      labels?: names
      start_date?: date
      target_date?: date
      parent?: key
      cycle?: string
      module?: string
      type?: string
      attach?: _some_names
    steps:
      created: {use: create_issue, args: "{{ input }}"}
      alike: {use: _duplicates, args: {row: "{{ created.row }}", project: "{{ created.project }}"}, catch: true}
      duplicates:
        each: "{{ alike.value }}"
        let: "Possibly a duplicate of {{ item.key }} | {{ item.state.name if item.state }} | {{ item.name }}"
    output: |
      Created {{ created.key }}: {{ created.row.name }}
      {{ created.url }}
      {{ (created.lines + created.moves | pluck('line') + created.notes + duplicates) | join('\n') }}
    result: >-
      {{ created | pick('key', 'url') | merge(notes=created.notes + duplicates)
         | merge(created.stored.data, {'cycle': none, 'module': none}, created.moves | index('type', 'name')) }}

  plane_update_issue:
    toolset: tasks
    description: >-
      Change an item, and add a comment or link (a URL). Send only what changes.
      assignees, labels and description replace the whole value; add_ and remove_ keep the rest. clear empties fields.
      New text is plain unless format is markdown.
    input:
      key: key
      title?: title
      description?: string
      format?: format
      state?: string
      priority?: priority
      estimate?: string
      assignees?: _names_or_none
      labels?: names
      start_date?: _date_or_null
      target_date?: _date_or_null
      parent?: key
      cycle?: _name_or_none
      module?: _name_or_none
      type?: string
      add_assignees?: _some_names
      remove_assignees?: _some_names
      add_labels?: _some_names
      remove_labels?: _some_names
      archived?: boolean
      comment?: string
      link?: _url
      attach?: _some_names
      clear?:
        like: _some_names
        items: {enum: [description, start_date, target_date, parent, cycle, module, estimate]}
    steps:
      updated: {use: update_issue, args: "{{ input }}"}
    output: |
      {{ 'Updated ' ~ updated.key if updated.changes else updated.key ~ ' is like that already. Nothing was changed.' }}
      {{ (updated.changes + updated.notes) | join('\n') }}
    result: "{{ updated | pick('key', 'url', 'notes', changes='fields') }}"

  plane_list_states:
    toolset: tasks
    description: A project's states and their groups.
    input: {project: project}
    steps:
      states: {rows: state}
      rows:
        each: >-
          {{ states | order('group', 'sequence', group=['backlog', 'unstarted', 'started', 'completed', 'cancelled']) }}
        let: {name: "{{ states.names[item.id] }}", group: "{{ item.group }}", default: "{{ item.default }}"}
    output: |
      {% for row in rows %}
      {{ row.name }} | {{ row.group }}{{ ', default' if row.default }}
      {% endfor %}
    result: {rows: "{{ rows }}", columns: [name, group, default]}

  plane_list_labels:
    toolset: tasks
    description: A project's labels.
    input: {project: project, offset?: _offset}
    steps:
      labels: {rows: label}
      rows: {each: "{{ labels | sort(attribute='name') }}", let: {name: "{{ labels.names[item.id] }}"}}
    output: |
      {% from "_lines.j2" import page %}
      {% call(row) page(rows, input.offset, project.identifier ~ ' has no labels.') %}{{ row.name }}{% endcall %}
    result:
      rows: "{{ rows[input.offset or 0:] }}"
      csv_columns: [name]

  plane_list_members:
    toolset: tasks
    description: A project's members.
    input: {project: project, offset?: _offset}
    steps:
      people: {rows: member, args: {project: "{{ project }}"}}
      all: {use: _with_emails}
      rows:
        each: "{{ all | sort(attribute='email') | sort(attribute='display_name') }}"
        let:
          person: "{{ people.names[item.id] }}"
          display_name: "{{ item.display_name }}"
          name: "{{ (item.first_name ~ ' ' ~ item.last_name) | trim }}"
          email: "{{ item.email or none }}"
    output: |
      {% from "_lines.j2" import page %}
      {% call(row) page(rows, input.offset, project.identifier ~ ' has no members.') -%}
      {{ row.display_name ~ ' <' ~ row.email ~ '>' if row.email else row.person }}
      {%- endcall %}
    result:
      rows: "{{ rows[input.offset or 0:] }}"
      columns: [person, name, email]
      csv_columns: [person, display_name, name, email]

  # ---- planning

  plane_update_issues:
    toolset: planning
    otherwise: A title, description, link or file is for one item, with plane_update_issue.
    description: >-
      One change to many items; each field works as in plane_update_issue. Send keys, or matching, a plane_query
      SELECT of keys: it only previews until expect is their number.
    input:
      keys?: _keys
      matching?: string
      expect?: integer
      project?: project
      state?: string
      priority?: priority
      estimate?: string
      assignees?: _names_or_none
      labels?: names
      start_date?: _date_or_null
      target_date?: _date_or_null
      parent?: key
      cycle?: _name_or_none
      module?: _name_or_none
      type?: string
      add_assignees?: _some_names
      remove_assignees?: _some_names
      add_labels?: _some_names
      remove_labels?: _some_names
      archived?: boolean
      comment?: string
      format?: format
      clear?: {like: _some_names, items: {enum: [start_date, target_date, parent, cycle, module, estimate]}}
    steps:
      report: {use: update_issues, args: "{{ input }}"}
      outcomes: {let: "{{ report.rows | with_fields(report) }}"}
    error: report.rows and not report.rows | rejectattr('error') or (report.preview and input.expect is defined)
    output: "{% if report.preview %}{% include '_preview.j2' %}{% else %}{% include 'updated_issues.j2' %}{% endif %}"
    result:
      rows: "{{ report.rows | pick('key', 'status', 'changes', 'error') }}"
      csv_columns: [key, status, changes, error]
      notes: "{{ report.notes }}"
      incomplete: "{{ report.incomplete }}"

  plane_create_issues:
    toolset: planning
    only_adds: true
    description: >-
      Create many items, as in plane_create_issue. parent and blocked_by take a key, or another item's title.
    input:
      project: project
      items:
        minItems: 1
        maxItems: 50
        unlisted: [minItems]
        items:
          fields:
            title: title
            description?: string
            state?: string
            priority?: priority
            estimate?: string
            assignees?: names
            labels?: names
            start_date?: date
            target_date?: date
            parent?: key
            cycle?: string
            module?: string
            type?: string
            blocked_by?: names
      parent?: key
      format?: format
    steps:
      report: {use: create_issues, args: "{{ input }}"}
      outcomes: {let: "{{ report.rows | with_fields(report) }}"}
    error: not report.rows | where('status', '==', 'created')
    template: created_issues.j2
    result:
      rows: "{{ report.rows | pick('key', 'title', 'status', 'changes', 'error') }}"
      notes: "{{ report.notes }}"
      incomplete: "{{ report.incomplete }}"

  plane_edit_description:
    toolset: planning
    description: Append Markdown to a description, or replace the one passage that matches find.
    input: {key: key, append?: string, find?: string, replace?: {type: string, minLength: 0}}
    steps:
      unclear:
        when: (input.find or input.replace) if input.append else (not input.find or input.replace is undefined)
        fail: Send either append, or find with replace.
      people: {use: _mentioned}
      draft:
        use: _draft
        args:
          old: "{{ issue.description_html }}"
          people: "{{ people }}"
          change: {append: "{{ input.append }}", find: "{{ input.find }}", replace: "{{ input.replace }}"}
      html: {use: _upload_images}
      sent:
        when: draft.is_changed
        call: v1.workspaces.projects.workItems.update
        args: {data: {description_html: "{{ html }}"}}
    output: |
      {% if not sent %}
      The description of {{ issue.key }} is like that already. Nothing was changed.
      {% elif input.append %}
      Added to the description of {{ issue.key }}:
      {{ draft.after | cut(4000) | safe }}
      {% else %}
      Edited the description of {{ issue.key }}. It read:
      {{ draft.before | cut(4000) | indent(2, true) | safe }}
      It now reads:
      {{ (draft.after or '(nothing)') | cut(4000) | indent(2, true) | safe }}
      {% endif %}
      {{ draft.notes | join('\n') if sent }}
    result:
      key: "{{ issue.key }}"
      url: "{{ issue.url }}"
      changes: ["{{ {'field': 'description', 'old': draft.before, 'new': draft.after} if sent }}"]
      notes: "{{ draft.notes if sent else [] }}"

  plane_link_issue:
    toolset: planning
    description: >-
      Add a url to an item, or relate it to others: blocking means that key blocks to.
    input:
      key: key
      url?: _url
      title?: string
      relation?: {enum: [blocking, blocked_by, duplicate, relates_to]}
      to?: {items: key}
    steps:
      unclear:
        when: (not input.relation) != (not input.to) or (not input.url and (input.title or not input.relation))
        fail: Send url, with a title if you like, or relation with to, or both.
      related: {when: input.relation, use: relate, args: {relation: "{{ input.relation }}", to: "{{ input.to }}"}}
      linked: {when: input.url, use: link, args: {url: "{{ input.url }}", title: "{{ input.title }}"}}
    output: |
      {% for other in related %}
      {{ issue.key }} {{ input.relation }} {{ other.key }} ({{ other.title }})
      {{- ', as it was already' if not other.is_new }}
      {% endfor %}
      {% if input.url %}
      {{ issue.key }} {{ 'now links' if linked else 'already linked' }} to {{ input.url }}
      {{- (' as "' ~ input.title ~ '"' if linked else '. Its title was not changed.') if input.title }}
      {% endif %}
    result:
      key: "{{ issue.key }}"
      url: "{{ issue.url }}"
      changes: >-
        {{ [{'field': 'link', 'old': none, 'new': input.url} if linked]
           + related | selectattr('is_new') | pick(new='key') | map('merge', {'field': input.relation, 'old': none}) }}
      notes: "{{ ['The link was there already, and its title was not changed.'] if input.title and not linked }}"

  plane_list_cycles:
    toolset: planning
    description: A project's cycles (sprints) and their progress.
    input: {project: project}
    steps:
      cycles:
        call: v1.workspaces.projects.cycles.iterate
        args:
          params:
            fields: [id, start_date, end_date, total_issues, completed_issues, cancelled_issues, progress_snapshot]
      named: {when: cycles, rows: cycle, ids: "{{ cycles | pluck('id') }}"}
      rows:
        each: "{{ cycles | order('-start_date') }}"
        steps:
          # A transfer takes the unfinished items away, and leaves the counts from before it in the snapshot.
          counts:
            let: >-
              {{ item.progress_snapshot if item.end_date and item.end_date | time <= now
                 and 'total_issues' in (item.progress_snapshot or {}) else item }}
        result:
          name: "{{ named.names[item.id] }}"
          start_date: "{{ item.start_date and item.start_date | date(project.timezone) }}"
          end_date: "{{ item.end_date and item.end_date | date(project.timezone) }}"
          status: >-
            {{ 'draft' if not (item.start_date and item.end_date) else 'upcoming' if now < item.start_date | time
               else 'ended' if item.end_date | time < now else 'current' }}
          total: "{{ counts.total_issues }}"
          done: "{{ counts.completed_issues }}"
          cancelled: "{{ counts.cancelled_issues }}"
          moved_on: >-
            {{ counts.total_issues - counts.completed_issues - counts.cancelled_issues if counts != item else 0 }}
    template: cycles.j2
    result:
      rows: "{{ rows }}"
      columns: [status, start_date, end_date, done, total, name]
      csv_columns: [name, start_date, end_date, status, total, done, cancelled, moved_on]

  plane_list_modules:
    toolset: planning
    description: A project's modules and their progress.
    input: {project: project}
    steps:
      modules:
        call: v1.workspaces.projects.modules.iterate
        args: {params: {fields: [id, name, status, start_date, target_date, total_issues]}}
      named: {when: modules, rows: module, ids: "{{ modules | pluck('id') }}"}
      # Community Edition 1.3 counts at most one completed item per module, so the items are counted here.
      counted:
        each: "{{ modules | sort(attribute='name') }}"
        catch: true
        steps:
          inside:
            when: item.total_issues
            use: _group_items
            args:
              type: module
              project: "{{ project.id }}"
              group: "{{ item }}"
              params: {fields: [id, state], expand: [state]}
        result: {rows: "{{ inside.rows or [] }}"}
      rows:
        each: "{{ counted }}"
        let:
          name: "{{ named.names[item.item.id] }}"
          status: "{{ item.item.status }}"
          start_date: "{{ item.item.start_date }}"
          target_date: "{{ item.item.target_date }}"
          total: "{{ item.item.total_issues if item.error else item.value.rows | length }}"
          done: "{{ none if item.error else item.value.rows | where('state.group', '==', 'completed') | length }}"
          cancelled: "{{ none if item.error else item.value.rows | where('state.group', '==', 'cancelled') | length }}"
      uncounted:
        when: counted | pluck('error')
        let: >-
          the progress of {{ counted | pluck('error') | length | plural('module') }} could not be counted.
          {{ counted | pluck('error') | first }}
    template: modules.j2
    result:
      rows: "{{ rows }}"
      columns: [status, start_date, target_date, done, total, name]
      csv_columns: [name, status, start_date, target_date, total, done, cancelled]
      incomplete: ["{{ uncounted }}"]

  plane_query:
    toolset: planning
    description: >-
      What plane_search_issues cannot ask, as one SQLite SELECT. Tables:
      items(key,project,title,description,state,state_group,priority,parent,estimate,start_date,target_date,
      created_by,created_at,updated_at,completed_at),
      assignees(key,person), labels(key,label), cycles(project,cycle,start_date,end_date,status),
      cycle_items(key,cycle), module_items(key,module), members(project,person,name,email).
      These cost a request an item, so set details, a condition on items that picks whose to read:
      comments(key,person,at,text), history(key,person,at,field,old,new), relations(key,relation,other),
      links(key,url,title). history logs requests, not results; imported items have none.
      state_group: backlog, unstarted, started, completed, cancelled. status: draft, upcoming, current, ended.
      relation: blocking, blocked_by, duplicate, relates_to. Times are UTC. Also me(), median(x), matches(words,text).
    input: {sql: string, project?: project, details?: string}
    steps:
      answer: {use: select, args: "{{ input | merge(project=project, limit=2000 if not as_data) }}"}
      cells:
        each: "{{ answer.rows[:2000] }}"
        let: "{{ item | items | map('last') | map('default', '') | join(' | ') }}"
      lines: {let: "{{ cells | fit(17000) }}"}
    template: _query.j2
    result:
      rows: "{{ answer.rows }}"
      total: "{{ answer.total }}"
      columns: "{{ answer.columns }}"
      notes: "{{ answer.notes }}"
      incomplete: "{{ answer.incomplete }}"

  plane_activity:
    toolset: planning
    description: Who changed or said what, by item, since a date or for the last day. person and mentioning may be me.
    input: {since?: date, project?: project, person?: string, mentioning?: string}
    steps:
      since: {let: "{{ input.since or now | shift(days=-1) }}"}
      people:
        each: ["{{ input.person or none }}", "{{ input.mentioning or none }}"]
        resolve: member
        name: "{{ item }}"
      activity:
        use: _activity
        args:
          project: "{{ project }}"
          person: "{{ people[0] and people[0].id }}"
          mentioned: "{{ people[1] and people[1].id }}"
      by_item: {let: "{{ activity.rows | group('key') }}"}
      # Plane writes times in the zone of the key's user, whose offset may have changed in between.
      offsets: {let: "{{ activity.rows | pluck('at') | map('zone_among', []) | unique }}"}
      rows:
        when: as_data
        each: "{{ activity.rows }}"
        let: "{{ item | merge(at=item.at | time) }}"
    template: _activity.j2
    result:
      rows: "{{ rows }}"
      columns: [at, key, person, field, old, new]
      csv_columns: [key, title, state, person, at, field, old, new]
      incomplete: "{{ activity.incomplete }}"

  plane_list_intake:
    toolset: planning
    description: A project's requests awaiting triage.
    input: {project: project}
    steps:
      requests: {use: _intake_requests, args: {projects: ["{{ project }}"]}}
      open:
        let:
          waiting: >-
            {{ requests | where('status', '==', 'pending') | rejectattr('snoozed_till')
               + requests | selectattr('is_due') }}
          snoozed: "{{ requests | selectattr('snoozed_till') | rejectattr('is_due') }}"
      rows:
        each: "{{ open.waiting + open.snoozed }}"
        steps:
          text: {let: "{{ item.html | markdown | trim }}", catch: true}
        result:
          key: "{{ item.key }}"
          title: "{{ item.title }}"
          priority: "{{ item.priority }}"
          created: "{{ item.created_at | date if not item.is_due else none }}"
          snoozed_until: "{{ item.snoozed_till | date if item.snoozed_till else none }}"
          text: "{{ text.value if text.error is undefined else none }}"
      lines:
        each: "{{ rows }}"
        let: >-
          {{ item.key }}{{ ' | ' ~ item.created if item.created }}
          {{- ' | snoozed until ' ~ item.snoozed_until if item.snoozed_until }}
          {{- ' | ' ~ item.priority if item.priority != 'none' }} | {{ item.title }}
          {{- ' | ' ~ item.text | cut(150) ~ ('…' if item.text | cut(150) != item.text) if item.text }}
    template: intake.j2
    result:
      rows: "{{ rows }}"
      columns: [key, created, priority, snoozed_until, title]
      csv_columns: [key, title, priority, created, snoozed_until, text]
      notes: "{{ ['Intake is switched off in ' ~ project.identifier ~ '.'] if not (requests or project.intake_view) }}"

  plane_triage:
    toolset: planning
    description: Decide on intake requests. snooze needs until; duplicate needs of, a key.
    input: {keys: _keys, decision: {enum: [accept, decline, snooze, duplicate]}, until?: date, of?: key}
    steps:
      wanted: {use: _decision, args: "{{ input }}"}
      status: {let: "{{ wanted.status }}"}
      found: {each: "{{ input.keys }}", use: _intake_request, args: {key: "{{ item }}"}, catch: true}
      decided:
        continue: "{{ found }}"
        # Two keys may name one request.
        when: item.id not in found[:position - 1] | pluck('value.id')
        parallel: true
        as: request
        steps:
          changed: {use: _triage, args: {decision: "{{ input.decision }}"}}
      results:
        each: "{{ decided }}"
        let:
          key: "{{ (item.value or item.partial).request.key or item.item }}"
          value: "{{ (status if item.value.changed else 'was ' ~ status ~ ' already') if not item.error }}"
          changes: ["{{ status if item.value.changed }}"]
          error: "{{ item.error }}"
          kind: "{{ item.kind }}"
      report: {use: _batch_report}
      outcomes: {let: "{{ report.rows | with_fields(report) }}"}
      warning:
        when: input.until and report.rows | rejectattr('error')
        let: >-
          Before version 1.5, Plane's API hides a request when its snooze ends, so look for it in Plane then.
          plane_list_intake remembers a snooze for seven days.
    error: not report.rows | rejectattr('error')
    template: triage.j2
    result:
      rows: "{{ report.rows | pick('key', 'status', 'changes', 'error') }}"
      notes: ["{{ warning }}"]
      incomplete: "{{ report.incomplete }}"

  # ---- paid

  plane_get_page:
    toolset: paid
    optional: true
    description: A page as Markdown, by its title. Without page, the list. Without project, the workspace's wiki.
    input: {project?: project, page?: string, offset?: _offset}
    steps:
      read: {when: input.page, use: _read_page, args: {title: "{{ input.page }}", project: "{{ project }}"}}
      pages: {when: not input.page, rows: _page, args: {project: "{{ project }}"}}
      rows:
        each: "{{ pages | order('name') }}"
        let:
          title: "{{ pages.names[item.id] }}"
          updated_at: "{{ item.updated_at | time }}"
          archived: "{{ item.archived_at | default | bool }}"
    template: _page.j2
    result: >-
      {{ {'title': read.row.name, 'text': read.text} if read
         else {'rows': rows[input.offset or 0:], 'csv_columns': ['title', 'updated_at', 'archived']} }}

  plane_save_page:
    toolset: paid
    optional: true
    description: >-
      Write a page, by its title, in Markdown: the whole text, or append, or replace the one passage that matches find.
      A new page needs create. Without project, it is in the workspace's wiki.
    input:
      project?: project
      page: title
      create?: boolean
      text?: string
      append?: string
      find?: string
      replace?: {type: string, minLength: 0}
      rename?: title
    steps:
      unclear:
        when: >-
          [input.text, input.append, input.find] | select | length > 1
          or (input.find is defined) != (input.replace is defined) and (input.find or input.replace)
          or not (input.create or input.rename or input.text or input.append or input.find)
        fail: Send one of text, append, and find with replace; or rename.
      not_new:
        when: input.create and (input.append or input.find or input.rename)
        fail: A new page takes only text.
      saved:
        when: input.create
        use: _create_page
        args: {title: "{{ input.page }}", text: "{{ input.text }}", project: "{{ project }}"}
        else: {use: _change_page, args: {given: "{{ input }}", project: "{{ project }}"}}
      notes: {let: "{{ ('' | edit(text=input.text or input.append or input.replace or '', format='markdown')).notes }}"}
    output: |
      {% if input.create or saved.changes %}
      {{ 'Created' if input.create else 'Updated' }} "{{ saved.title }}" in {{ project.identifier or 'the wiki' }}.
      {{ (saved.changes | pluck('text') + notes) | join('\n') }}
      {% else %}
      The page "{{ saved.title }}" is like that already. Nothing was changed.
      {% endif %}
    result:
      title: "{{ saved.title }}"
      changes: "{{ saved.changes | pick('field', 'old', 'new') }}"
      notes: "{{ notes }}"

  plane_log_time:
    toolset: paid
    optional: true
    description: Log minutes of my work on an item.
    input: {key: key, minutes: {type: integer, minimum: 1}, note?: string}
    steps:
      logged:
        call: v1.workspaces.projects.workItems.worklogs.create
        args: {data: {duration: "{{ input.minutes }}", description: "{{ input.note }}"}}
    output: "Logged {{ input.minutes | plural('minute') }} on {{ issue.key }}: {{ issue.name }}"
    result: {key: "{{ issue.key }}", url: "{{ issue.url }}", minutes: "{{ input.minutes }}"}

  # ---- api

  plane_resources:
    toolset: api
    description: Search Plane's whole API for what the other tools lack.
    input: {query?: string, api?: {enum: [v2, v1]}, slug?: null}
    steps:
      offer: {use: _offer}
      no_v2:
        when: input.api == 'v2' and not offer.v2
        fail: 'This Plane has no API v2. Use the task tools, or send api: "v1".'
      answer: {let: "{{ find_method(input.query or '', offer.edition, offer.v2, input.api or none) }}"}
      found: {let: "{{ answer.resources | with_fields(answer) }}"}
      this_plane: {let: "This Plane{{ ' (' ~ offer.title ~ ')' if offer.title }}"}
      lacking:
        when: found.lacking
        let: "{{ this_plane }} lacks {{ found.lacking.name }}, which needs {{ found.lacking.needs }}."
      unmatched: {when: found.unknown, let: "Nothing matches these words: {{ found.unknown | join(', ') | cut(40) }}."}
    template: resources.j2
    result:
      rows: "{{ found | pick('resource', 'methods') }}"
      csv_columns: [resource, methods]
      best: "{{ found.best or none }}"
      notes: ["{{ lacking }}", "{{ found.advice }}", "{{ unmatched }}"]

  plane_describe:
    toolset: api
    description: An API method's parameters, with an example call.
    input: {resource: string, method: string, slug?: null}
    steps:
      found: {let: "{{ describe(input.resource, input.method) }}"}
      unknown: {when: found.error, fail: "{{ found.error }}"}
      offer: {use: _known_offer}
    template: describe.j2
    result: "{{ found.method }}"

  plane_call:
    toolset: api
    description: >-
      Run an API method. Names and keys work in place of ids. limit is the rows of iterate.
      Ask the user before sending confirm.
    input: {resource: string, method: string, args?: object, limit?: _row_limit}
    steps:
      given: {use: _with_project, args: "{{ input }}"}
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: destructive, args: "{{ given }}", send: false}
      args:
        use: _with_ids
        args:
          resource: "{{ input.resource }}"
          method: "{{ input.method }}"
          args: "{{ given }}"
          slug: "{{ given.slug if given.slug | default }}"
      reply:
        call: "{{ input.resource }}.{{ input.method }}"
        allow: destructive
        args: "{{ args }}"
        limit: "{{ input.limit or 100 }}"
    template: reply.j2
    result:
      raw: "{{ reply }}"
      incomplete: ["{{ 'More rows exist. Add --all.' if reply is not mapping and reply.more | default }}"]
    max_tokens: 250000

  plane_read:
    toolset: api
    description: plane_call for methods that only read.
    input: {resource: string, method: string, args?: object, limit?: _row_limit}
    steps:
      given: {use: _with_project, args: "{{ input }}"}
      checked: {call: "{{ input.resource }}.{{ input.method }}", allow: read, args: "{{ given }}", send: false}
      args:
        use: _with_ids
        args:
          resource: "{{ input.resource }}"
          method: "{{ input.method }}"
          args: "{{ given }}"
          slug: "{{ given.slug if given.slug | default }}"
      reply:
        call: "{{ input.resource }}.{{ input.method }}"
        allow: read
        args: "{{ args }}"
        limit: "{{ input.limit or 100 }}"
    template: reply.j2
    result:
      raw: "{{ reply }}"
      incomplete: ["{{ 'More rows exist. Add --all.' if reply is not mapping and reply.more | default }}"]
    max_tokens: 250000


  # ---- manage

  plane_save_project:
    toolset: manage
    description: >-
      Set up or change a project, its members, states, labels, modules and cycles. Adds what is missing, changes what
      differs, and leaves the rest. A new project needs create, with its identifier as project.
    input:
      project: string
      create?: boolean
      name?: title
      description?: string
      lead?: string
      intake?: boolean
      archived?: boolean
      members?: {items: {fields: {person: string, role?: {enum: [admin, member, guest]}}}}
      states?:
        items:
          fields:
            <<: &named {name: title, rename?: title}
            group?: {enum: [backlog, unstarted, started, completed, cancelled]}
            color?: string
      labels?: {items: {fields: {<<: *named, color?: string, merge_into?: string}}}
      modules?:
        items:
          fields:
            <<: *named
            status?: {enum: [backlog, planned, in-progress, paused, completed, cancelled]}
            lead?: string
            start_date?: date
            target_date?: date
      cycles?: {items: {fields: {<<: *named, start_date?: date, end_date?: date}}}
    steps:
      plan: {use: _plan_project, args: {want: "{{ input }}"}}
      merging:
        when: plan.merges
        confirm: >-
          This would merge {% for merge in plan.merges %}the label "{{ merge.label.name }}", which
          {{ merge['items'] | length | plural('item has', 'items have') }}, into "{{ merge.into.name }}"
          {{- ', and ' if not loop.last }}{% endfor %}. A merged label is deleted for good, and archived items, drafts
          and intake requests only lose it.
      saved: {use: _save_project, args: {want: "{{ input }}"}}
      merged: {each: "{{ plan.merges }}", use: _merge_label, args: "{{ item | merge(project=saved.project) }}"}
      archived:
        when: input.archived and not plan.project.archived_at
        call: v1.workspaces.projects.archive
        args: {project: "{{ saved.project }}"}
      changes: {let: "{{ saved.changes + merged + ['archived' if archived is defined] }}"}
      url: {let: "{{ web_url }}/{{ workspace }}/projects/{{ saved.project.id }}/issues/"}
    output: |
      {% if not plan.project %}
      Created {{ saved.project.identifier }}: {{ saved.project.name }}
      {{ url }}
      {% elif changes %}
      Updated {{ saved.project.identifier }}: {{ saved.project.name }}
      {% elif plan.notes %}
      Nothing was changed in {{ saved.project.identifier }}.
      {% else %}
      {{ saved.project.identifier }} is like that already. Nothing was changed.
      {% endif %}
      {{ (changes + plan.notes) | join('\n') }}
    result:
      project: "{{ saved.project.identifier }}"
      url: "{{ url }}"
      created: "{{ not plan.project }}"
      changes: "{{ changes }}"
      notes: "{{ plan.notes }}"

  plane_close_cycle:
    toolset: manage
    description: >-
      End a cycle (default: current) for good, and move its unfinished items on (default: to the next).
    input: {project: project, cycle?: string, to?: string}
    steps:
      closed: {use: _close_cycle, args: {name: "{{ input.cycle }}", to: "{{ input.to }}"}}
    output: |
      {{ closed.said }}: {{ closed.done }} of {{ closed.total }} done
      {{- ', ' ~ closed.cancelled ~ ' cancelled' if closed.cancelled }}.
      {{- ' Nothing was changed.' if not closed.changed }}
      {% if closed.moved %}
      Moved to {{ closed.to }}: {{ closed.moved | join(', ') }}
      {% endif %}
      {{ closed.notes | join('\n') }}
    result: "{{ closed | pick('cycle', 'changed', 'total', 'done', 'cancelled', 'to', 'moved', 'notes') }}"

  plane_edit_comment:
    toolset: manage
    description: >-
      Replace the whole text of my comment. comment is a passage from it, or last.
    input: {key: key, comment: string, text: string, format?: format}
    steps:
      found: {use: _one_comment, args: {passage: "{{ input.comment }}", own: true}}
      draft:
        use: _draft
        args:
          old: "{{ found.comment_html }}"
          people: "{{ found.people }}"
          change: {text: "{{ input.text }}", format: "{{ input.format }}", first: "{{ found.first_image }}"}
      html: {use: _upload_images}
      data: {let: {comment_html: "{{ html }}"}}
      stored:
        when: data | unlike(found)
        call: v1.workspaces.projects.workItems.comments.update
        args: {comment: "{{ found }}", data: "{{ data }}"}
        before: "{{ found }}"
      text: {let: "{{ (stored or found).comment_html | markdown(draft.people, found.first_image) }}"}
      notes: {let: "{{ draft.notes if stored else [] }}"}
    output: |
      {% if stored %}
      Edited your comment on {{ issue.key }}. It read:
      {{ found.text | cut(2000) | indent(2, true) | safe }}
      It now reads:
      {{ text | cut(2000) | indent(2, true) | safe }}
      {% else %}
      Your comment on {{ issue.key }} is like that already. Nothing was changed.
      {% endif %}
      {{ notes | join('\n') }}
    result:
      key: "{{ issue.key }}"
      url: "{{ issue.url }}"
      changes: ["{{ {'field': 'comment', 'old': found.text, 'new': text} if stored }}"]
      notes: "{{ notes }}"

  plane_delete:
    toolset: manage
    description: >-
      Delete one thing for good: the item of key with its sub-items, or its comment (a passage, or last), link or
      attachment; or a project's label, state, cycle or module.
    input:
      key?: key
      comment?: &may_be_blank {type: string, minLength: 0}
      link?: *may_be_blank
      attachment?: *may_be_blank
      project?: project
      label?: string
      state?: string
      cycle?: string
      module?: string
    steps:
      of_item: {each: [comment, link, attachment], when: "input[item] | trim", let: "{{ item }}"}
      blank:
        when: input.key and not of_item and [input.comment, input.link, input.attachment]
        fail: The comment, link or attachment is empty. Name it, or to delete the item itself, leave all three out.
      of_project: {let: "{{ input | list | select('in', ['label', 'state', 'cycle', 'module']) }}"}
      unclear:
        when: >-
          (input.project or of_project or of_item | length > 1) if input.key
          else (not input.project or of_item or of_project | length != 1)
        fail: >-
          Send key, alone or with one of comment, link and attachment; or project with one of label, state, cycle and
          module.
      doomed:
        when: input.key
        use: _doomed_of_item
        args: {key: "{{ input.key }}", kind: "{{ of_item | first }}", name: "{{ input[of_item[0]] if of_item }}"}
        else:
          use: _doomed_of_project
          args: {project: "{{ input.project }}", kind: "{{ of_project[0] }}", name: "{{ input[of_project[0]] }}"}
      asked: {confirm: "This would delete {{ doomed.what }}, for good.{{ ' ' ~ doomed.warning if doomed.warning }}"}
      deleted:
        when: input.state
        call: v1.workspaces.projects.states.delete
        args: "{{ doomed.ids }}"
        catch: [400]
        else:
          call: "v1.workspaces.projects.{{ doomed.resource }}.delete"
          allow: destructive
          args: "{{ doomed.ids }}"
      in_use:
        when: input.state and deleted.error
        fail: "{{ deleted.error }} Archived items, drafts and intake requests count too, though no search shows them."
    output: Deleted {{ doomed.what }}.
    result: {deleted: "{{ doomed.what }}"}

  plane_move_issue:
    toolset: manage
    description: Move an item to another project, by copying it and cancelling the original.
    input: {key: key, project: string}
    steps:
      moved: {use: _move_issue, args: {name: "{{ input.project }}"}}
    output: |
      Moved {{ issue.key }} to {{ moved.key }}: {{ issue.name }}
      {{ moved.url }}
      {{ (moved.changes + moved.notes) | join('\n') }}
    result: "{{ moved }}"

  plane_undo:
    toolset: manage
    description: >-
      Take back a writing call, by its id or last, but not others' changes since. Without id, list the past week's.
    input: {id?: string, slug?: null}
    steps:
      undone: {when: input.id, undo: "{{ input.id }}"}
      calls: {when: not input.id, changes: true}
      listed:
        each: "{{ calls }}"
        let: "{{ dict(id=item.id, at=item.at, writes=item.writes | length, tool=item.tool, arguments=item.arguments) }}"
    error: >-
      (undone.outcomes | selectattr('error') or undone.outcomes | selectattr('irreversible'))
      and not undone.outcomes | selectattr('action')
    template: _undo.j2
    result:
      rows: "{{ undone.outcomes if undone else listed }}"
      csv_columns: "{{ ['id', 'at', 'writes', 'tool', 'arguments'] if not undone }}"
      incomplete: "{{ undone.outcomes | pluck('error') | select | unique or [] }}"

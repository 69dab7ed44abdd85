# The built-in tools. docs/kit.md explains the language.
# The routines and lookups that they use are in the included files, by topic.
# A name that starts with `_` is private, so that no entry of a user's kit replaces it by accident.
extends: none
templates: ../templates
include:
  - kit/inputs.yaml
  - kit/people.yaml
  - kit/projects.yaml
  - kit/items.yaml
  - kit/text.yaml
  - kit/membership.yaml
  - kit/search.yaml
  - kit/moves.yaml
  - kit/fields.yaml
  - kit/create.yaml
  - kit/update.yaml
  - kit/sections.yaml
  - kit/links.yaml
  - kit/intake.yaml
  - kit/api.yaml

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
    input: {offset?: _offset}
    steps:
      projects: {rows: project}
      lines:
        each: "{{ projects | order('identifier') }}"
        let: "{{ item.identifier }} | {{ item.name }}{{ ' (archived)' if item.archived_at else ' (not joined)' if not item.is_member }}"
    output: |
      {% from "lines.j2" import page %}
      {{ page(lines, input.offset) if lines else 'The workspace has no project that this user can see.' }}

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
      One item, with its description as Markdown. offset reads on in a long one, and skip in included lists.
      In every tool, a key is like ACME-130, or a link, or a whole title.
    input:
      key: key
      include?: {items: {enum: [comments, children, relations, links, attachments, history, cycle]}}
      offset?: _offset
      skip?: _offset
    steps:
      issue: {use: issue, args: {key: "{{ input.key }}", expand: [state, assignees, labels]}}
      its: {let: {issue: "{{ issue }}", skip: "{{ input.skip }}"}}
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
    output: |
      Commented on {{ issue.key }}.
      {{ input.text | html_notes(format=input.format) | join('\n') }}

  plane_create_issue:
    toolset: tasks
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
      {{ stored(created.row, created.names, created.moves) -}}
      {{ input.description | html_notes(format=input.format) | join('\n') }}

  plane_update_issue:
    toolset: tasks
    description: >-
      Change an item, and add a comment or link, in one call. Send only what changes.
      assignees, labels and description replace the whole value; add_ and remove_ keep the rest. clear empties fields.
    input:
      key: key
      title?: title
      description?: string
      format?: format
      state?: string
      priority?: priority
      assignees?: names
      labels?: names
      start_date?: _date_or_null
      target_date?: _date_or_null
      parent?: key
      cycle?: string
      module?: string
      add_assignees?: _some_names
      remove_assignees?: _some_names
      add_labels?: _some_names
      remove_labels?: _some_names
      comment?: string
      link?: _url
      clear?: {minItems: 1, items: {enum: [description, start_date, target_date, parent, cycle, module]}}
    steps:
      updated: {use: update_issue, args: "{{ input }}"}
    output: |
      {{ 'Updated ' ~ updated.key if updated.changes else updated.key ~ ' is like that already. Nothing was changed.' }}
      {{ (updated.changes + updated.notes) | join('\n') }}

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
    input: {project: project, offset?: _offset}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      labels: {rows: label, args: {project: "{{ project.id }}"}}
      lines: {each: "{{ labels | sort(attribute='name') }}", let: "{{ labels.names[item.id] }}"}
    output: |
      {% from "lines.j2" import page %}
      {{ page(lines, input.offset) if lines else project.identifier ~ ' has no labels.' }}

  plane_list_members:
    toolset: tasks
    description: A project's members, by name and email.
    input: {project: project, offset?: _offset}
    steps:
      project: {use: project, args: {name: "{{ input.project }}"}}
      people: {rows: member, args: {project: "{{ project.id }}"}}
      lines: {each: "{{ people | sort(attribute='email') | sort(attribute='display_name') }}", let: "{{ item.display_name }} <{{ item.email }}>"}
    output: |
      {% from "lines.j2" import page %}
      {{ page(lines, input.offset) }}

  # ---- planning

  plane_update_issues:
    toolset: planning
    description: Make one change to many items, with the fields of plane_update_issue.
    input:
      keys: _keys
      state?: string
      priority?: priority
      assignees?: names
      labels?: names
      start_date?: _date_or_null
      target_date?: _date_or_null
      parent?: key
      cycle?: string
      module?: string
      add_assignees?: _some_names
      remove_assignees?: _some_names
      add_labels?: _some_names
      remove_labels?: _some_names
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
      notes: {each: "{{ input['items'] }}", let: "{{ item.description | html_notes(format=input.format) or [] }}"}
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
      {{ (input.append or input.replace) | html_notes(format='markdown') | join('\n') if sent }}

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
        args:
          project: "{{ project.id }}"
          params: {fields: [id, start_date, end_date, total_issues, completed_issues, cancelled_issues, progress_snapshot]}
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
      open: {let: "{{ requests | where('status', '==', 'pending') }}"}
      snoozed: {let: "{{ open | selectattr('snoozed_till') }}"}
      texts: {each: "{{ open | rejectattr('snoozed_till') + snoozed }}", let: "{{ item.html | markdown | trim }}", catch: true}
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
    description: Search this Plane's whole API, in everyday words, for what the other tools lack.
    input: {query?: string, api?: {enum: [v2, v1]}, slug?: null}
    steps:
      offer: {use: _offer}
      no_v2:
        when: input.api == 'v2' and not offer.v2
        fail: 'This Plane has no API v2. Use the task tools, or send api: "v1".'
      found: {let: "{{ find_method(input.query or '', offer.edition, offer.v2, input.api or none) }}"}
    template: resources.j2

  plane_describe:
    toolset: api
    description: An API method's parameters, with an example call.
    input: {resource: string, method: string, slug?: null}
    steps:
      found: {let: "{{ describe(input.resource, input.method) }}"}
      unknown: {when: found.error, fail: "{{ found.error }}"}
      offer: {use: _known_offer}
    template: describe.j2

  plane_call:
    toolset: api
    description: >-
      Run an API method. Names and keys work in place of ids. limit is the rows of iterate.
      Before a destructive one, ask the user, then send confirm true.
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
      incomplete: ["{{ 'More rows exist. Raise limit.' if reply is not mapping and reply.more | default }}"]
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
      incomplete: ["{{ 'More rows exist. Raise limit.' if reply is not mapping and reply.more | default }}"]
    max_tokens: 250000

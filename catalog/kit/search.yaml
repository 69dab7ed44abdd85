# Searching and counting items. Community Edition cannot filter, so it is all SQL over the mirror.
routines:
  # The matching items of one project or all, as sorted `rows`. `person` is a user's id, or null for nobody.
  # `gaps` are the projects that could not be read, and `skipped` those without such a state, label, cycle or module.
  search:
    input:
      project?: project
      person?: {like: _id, nullable: true}
      query?: string
      words?: string
      state_groups?: state_groups
      state?: string
      priority?: {items: priority}
      labels?: names
      cycle?: _name_or_none
      module?: _name_or_none
      parent?: key
      due_before?: date
      updated_since?: date
      completed_since?: date
      sort?: {enum: [updated, created, priority, due]}
      count_by?: {enum: [state, assignee, label, priority, project]}
    steps:
      filters: {use: _filters, args: "{{ input | merge(project=project) }}"}
      matched: {use: _find, args: {where: "{{ filters.where }}", phrase: "{{ input.query }}", whole: true}}
      found: {use: _found, args: {matched: "{{ matched }}"}}
    result: "{{ found | pick('rows', 'projects', 'gaps', 'skipped') }}"
    gaps: "{{ found.incomplete | join(' ') }}"

  # What `_find` has `matched` or `_count` has `counted`, in the form that `search` gives and items.j2 prints. It also
  # has the `total`, whether that is only a lower bound (`at_least`), and the gaps as sentences (`incomplete`).
  _found:
    input: [filters, matched?, counted?, intake?]
    steps:
      projects: {let: "{{ filters.projects | index('id') }}"}
      # Stands for the project of a gap that has none.
      other: {let: {id: null, identifier: Part of the workspace, name: Part of the workspace}}
      # `value` says whether rows from an earlier read are shown.
      unread:
        each: "{{ counted.gaps + matched.gaps }}"
        let:
          item: "{{ projects[item.item.project | default('')] | default(other) }}"
          error: "{{ item.error }}"
          value: "{{ item.age is not none }}"
      rest:
        each: "{{ filters.unlisted + intake.incomplete }}"
        let: {item: "{{ other }}", error: "{{ item }}", value: false}
    result:
      rows: "{{ matched.rows }}"
      projects: "{{ projects }}"
      gaps: "{{ filters.gaps + (unread + rest) | unique(attribute='item.id') }}"
      skipped: "{{ filters.skipped }}"
      total: "{{ (counted or matched).total }}"
      at_least: "{{ (counted.incomplete + matched.incomplete) | bool }}"
      incomplete: "{{ filters.incomplete + (counted.incomplete or matched.incomplete) + intake.incomplete }}"

  # The projects to search, as `projects` and their `ids`. Unlike `_my_projects`, it does not wait for the rate limit.
  _scope:
    input: [project?]
    steps:
      all:
        when: not project
        query: SELECT * FROM _projects ORDER BY identifier
      ids: {when: not project, use: _usable_ids, args: {projects: "{{ all }}"}, else: {let: ["{{ project.id }}"]}}
    result:
      ids: "{{ ids }}"
      projects: "{{ [project] if project else all | where('id', 'in', ids) }}"
      left_out: "{{ all | where('id', 'not in', ids) }}"
      incomplete: "{{ all.incomplete or [] }}"

  # A search's inputs with ids in place of names, as `where`. Each project has names of its own.
  _filters:
    input: [project?, person?, words?, state_groups?, state?, priority?, labels?, cycle?, module?, parent?, due_before?,
            updated_since?, completed_since?, sort?]
    steps:
      names:
        let: "{{ ['state' if state, 'label' if labels, 'cycle' if cycle, 'module' if module] }}"
      scope: {use: _scope, args: {project: "{{ project }}"}}
      above: {when: parent, use: issue, args: {key: "{{ parent }}"}}
      tried:
        when: names
        each: "{{ scope.projects }}"
        use: _named_in
        args: "{{ input | merge(project=item) }}"
        catch: true
      places: {let: "{{ tried | selectattr('value') | pluck('value') }}"}
      failed: {let: "{{ tried | selectattr('error') | where('kind', '!=', 'no_match') | list or [] }}"}
      ambiguous: {let: "{{ failed | where('kind', '==', 'ambiguous') }}"}
      no_answer:
        when: ambiguous or (tried and not places)
        fail: >-
          {% for same in ((ambiguous or failed or tried) | group('error'))[:5] -%}
          {{ same.rows | join(', ', attribute='item.identifier') ~ ': ' if not project }}{{ same.key }} {% endfor %}
      skipped: {let: "{{ tried | where('kind', '==', 'no_match') | pluck('item.identifier') or [] }}"}
      cycles: {let: "{{ places | selectattr('cycle') | pluck('cycle') }}"}
      modules: {let: "{{ places | selectattr('module') | pluck('module') }}"}
      meant:
        each: "{{ cycles | group('name') }}"
        when: cycle | fold in ['current', 'next', 'previous']
        let: >-
          The {{ cycle | fold }} cycle {{ 'of ' ~ item.rows | pluck('owner') | listed ~ ' ' if not project -}}
          is {{ item.key }}.
      not_joined: {let: "{{ scope.left_out | rejectattr('archived_at') | pluck('identifier') }}"}
      notes:
        let:
          - "{{ 'No such ' ~ names | join(' or ') ~ ' in ' ~ skipped | listed ~ '.' if skipped }}"
          - "{{ 'Not joined, so not searched: ' ~ not_joined | listed | cut(100) ~ '.' if not_joined }}"
          - >-
            {{ "A - before a word does not exclude it. For that, use NOT matches('word', title, description) in "
               ~ "plane_query." if words | matches(' -("|\\pL{3})') }}
          - >-
            {{ "Mentions are not searched. For those, send mentioning to plane_activity."
               if words | matches('(?:^| )@\\pL') }}
      incomplete:
        each: "{{ failed | group('error') }}"
        let: "{{ item.rows | join(', ', attribute='item.identifier') }} could not be read. {{ item.key }}"
    result:
      where:
        projects: "{{ places | pluck('project') if names else scope.ids }}"
        states: "{{ places | pluck('state') if state }}"
        labels: "{{ places | pluck('labels') | flatten if labels }}"
        cycles: "{{ cycles if cycles }}"
        modules: "{{ modules if modules }}"
        module_too: "{{ cycles and modules }}"
        no_cycle: "{{ cycle and not cycles }}"
        no_module: "{{ module and not modules }}"
        parent: "{{ above.id }}"
        person: "{{ person }}"
        nobody: "{{ person is none }}"
        words: "{{ words }}"
        state_groups: "{{ state_groups }}"
        priority: "{{ priority }}"
        due_before: "{{ due_before }}"
        updated_since: "{{ updated_since }}"
        completed_since: "{{ completed_since }}"
        sort: "{{ sort }}"
      skipped: "{{ skipped }}"
      projects: "{{ scope.projects }}"
      notes: "{{ meant + notes }}"
      gaps: "{{ failed }}"
      unlisted: "{{ scope.incomplete }}"
      incomplete: "{{ scope.incomplete + incomplete }}"

  # What a search's names mean in one project.
  _named_in:
    input: [project, state?, labels?, cycle?, module?]
    steps:
      its_state: {resolve: state, name: "{{ state }}"}
      its_labels: {resolve: label, name: "{{ labels if labels }}"}
      its_cycle: {resolve: cycle, name: "{{ cycle }}"}
      its_module: {resolve: module, name: "{{ module }}"}
      here: {let: {project: "{{ project.id }}", owner: "{{ project.identifier }}"}}
    result:
      project: "{{ project.id }}"
      state: "{{ its_state.id }}"
      labels: "{{ its_labels | map('merge', here) }}"
      cycle: "{{ its_cycle | merge(here) if its_cycle }}"
      module: "{{ its_module | merge(here) if its_module }}"

  # The `rows` that pass `where`, and their `total`. With `whole`, they have their labels too.
  # `alike` is a {title, text, id, least}, and keeps the ten that are most like it. With its `latest`, only so many
  # of the items that changed last are compared, and those whose titles have its title's words.
  # `in_comments` looks for the words there instead.
  _find:
    input: [where, phrase?, alike?, in_comments?, whole?, held?, limit?, offset?]
    steps:
      page:
        query: "{% include '_search_rows.sql.j2' %}"
        args: "{{ where | merge(input, web=web_url ~ '/' ~ workspace) }}"
        json: [state, assignees, labels, label_names]
        held: "{{ true if held }}"
    result:
      rows: "{{ page | selectattr('id') }}"
      total: "{{ page[0].total }}"
      gaps: "{{ page.gaps }}"
      incomplete: "{{ page.incomplete }}"

  # The `total` of the items that pass `where`, and as `rows` {name, count} for each group, largest first.
  _count:
    input: [where, by, project?]
    steps:
      groups: {query: "{% include '_search_counts.sql.j2' %}", args: "{{ where }}"}
      ids: {when: by == 'assignee', let: "{{ groups | pluck('name') | select }}"}
      people: {when: ids, use: _people_names, args: {ids: "{{ ids }}", project: "{{ project.id }}"}}
      named:
        each: "{{ groups | selectattr('name') }}"
        let:
          name: "{{ people[item.name] | default('(a former member)') if ids else item.name }}"
          count: "{{ item.count }}"
      rest: {let: "{{ groups | rejectattr('name') | pluck('count') | sum }}"}
    result:
      rows: "{{ named | order('-count', 'name') + [{'name': '(none)', 'count': rest} if rest] }}"
      total: "{{ groups[0].total if groups else 0 }}"
      gaps: "{{ groups.gaps }}"
      incomplete: "{{ groups.incomplete }}"

  # What `similar_to` stands for: an item, or a report whose first line is its title.
  _alike:
    input: [text]
    steps:
      given: {when: "not text | matches('[[:space:]]')", use: _key}
      issue: {when: given, use: issue, args: {key: "{{ text }}"}, catch: [failed, no_match, forbidden]}
      known: {when: issue.error, resolve: project, name: "{{ given.identifier }}", catch: [no_match]}
      # A word such as UTF-8 only looks like a key.
      missing: {when: issue.error and not known.error, fail: "{{ issue.error }}"}
      item:
        when: issue.value
        let:
          id: "{{ issue.value.id }}"
          key: "{{ issue.value.key }}"
          title: "{{ issue.value.name }}"
          text: "{{ issue.value.description_html | markdown }}"
        else: {let: {title: "{{ text | trim | lines | first }}", text: "{{ (text | trim | lines)[1:] | join(' ') }}"}}
    result: "{{ item }}"

  # The pending intake requests that have these words. Plane lists them apart from items.
  _in_intake:
    input: [where]
    steps:
      requests:
        query: >-
          SELECT key, name FROM _intake_requests
          WHERE status IN (-2, 0) AND (matches(:words, name, description) OR key = :words)
          ORDER BY matches(:words, name, description) DESC, created_at DESC
        args: "{{ where }}"
        limit: 5
        catch: [unavailable, not_attempted, rate_limited, not_found, not_plane]
    result:
      rows: "{{ requests.value }}"
      total: "{{ requests.value.total }}"
      incomplete: "{{ requests.value.incomplete + ['Intake could not be read. ' ~ requests.error if requests.error] }}"

  # Names by id for the assignees of these rows.
  _assigned:
    input: [rows?, project?]
    steps:
      ids: {let: "{{ rows | pluck('assignees') | flatten | unique }}"}
      names: {when: ids, use: _people_names, args: {ids: "{{ ids }}", project: "{{ project.id }}"}}
    result: "{{ names or {} }}"

  # Rows of `_find` as the command line prints them. The list has `columns`, which names their fields.
  _item_rows:
    input: [rows, people]
    steps:
      shown:
        each: "{{ rows }}"
        let:
          key: "{{ item.key }}"
          title: "{{ item.name }}"
          project: "{{ item.identifier }}"
          state: "{{ item.state.name if item.state else none }}"
          state_group: "{{ item.state.group if item.state else none }}"
          priority: "{{ item.priority }}"
          assignees: "{{ item.assignees | named(people, '(a former member)') }}"
          labels: "{{ item.label_names }}"
          start_date: "{{ item.start_date }}"
          target_date: "{{ item.target_date }}"
          created_at: "{{ item.created_at | time }}"
          updated_at: "{{ item.updated_at | time }}"
          completed_at: "{{ item.completed_at | time if item.completed_at else none }}"
          url: "{{ item.url }}"
      columns:
        let: [key, title, project, state, state_group, priority, assignees, labels, start_date, target_date, created_at,
              updated_at, completed_at, url]
    result: "{{ shown | with_fields({'columns': columns}) }}"

  # The sub-items in the item's own project. No route lists them.
  _children:
    input: [issue, skip?]
    steps:
      rows:
        query: >-
          SELECT key, name AS title, (SELECT name FROM _states WHERE id = i.state) AS state
          FROM _items i WHERE parent = :parent ORDER BY sequence_id
        args: {projects: ["{{ issue.project.id }}"], parent: "{{ issue.id }}"}
      unread: {when: rows.gaps, fail: "{{ rows.gaps[0].error }}"}
      lines: {each: "{{ rows }}", let: "{{ item.key }} | {{ item.state or 'no state' }} | {{ item.title }}"}
    result: {rows: "{{ rows }}", lines: "{{ lines[skip or 0:] }}", count: "{{ lines | length }}"}

  # The items that a new one probably repeats. It costs no request unless the mirror holds one.
  _duplicates:
    input: [project, row]
    steps:
      where: {let: {projects: ["{{ project.id }}"]}}
      held:
        use: _find
        args:
          alike:
            id: "{{ row.id }}"
            title: "{{ row.name }}"
            text: "{{ row.description_html | markdown }}"
            least: 0.65
            latest: 5000
          held: true
          limit: 3
      # They may have been closed or deleted since they were read.
      now: {when: held.rows, use: _find, args: {where: "{{ where | merge(ids=held.rows | pluck('id')) }}"}}
    result: "{{ now.rows if now and not now.gaps else [] }}"

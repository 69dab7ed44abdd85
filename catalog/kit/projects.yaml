# Projects, and their states, labels, cycles and modules by name.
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
    args: {params: {fields: [id, name, group, sequence, default]}}
    match: [row.id, row.name]
    cache: 5m

  label:
    input: {project: _id}
    call: v1.workspaces.projects.labels.iterate
    args: {params: {fields: [id, name]}}
    match: [row.id, row.name]
    cache: 5m

  cycle:
    input: {project: _id}
    call: v1.workspaces.projects.cycles.iterate
    args: {params: {fields: [id, name, start_date, end_date, created_at]}}
    aliases:
      current: {where: row.start_date and row.end_date and row.start_date | time <= now <= row.end_date | time}
      next:
        where: row.start_date in (rows | where('start_date', '>', now) | order('start_date') | pluck('start_date'))[:1]
      previous:
        where: row.end_date in (rows | where('end_date', '<', now) | order('-end_date') | pluck('end_date'))[:1]
      none: null
    # Cycles may share a name, and even their dates.
    match:
      - row.id
      - row.name
      - row.name ~ ' (' ~ row.end_date | date | default('no dates') ~ ')'
      - row.name ~ ' (created ' ~ row.created_at ~ ')'
    # Which one is current changes when someone starts or ends a cycle. A minute is the span of Plane's rate limit.
    cache: 1m

  module:
    input: {project: _id}
    call: v1.workspaces.projects.modules.iterate
    args: {params: {fields: [id, name]}}
    aliases: {none: null}
    match: [row.id, row.name, "row.name ~ ' (module)'"]
    cache: 5m

routines:
  # The projects whose items can be read and written. They are read in each call, so that a search misses no new one.
  _my_projects:
    steps:
      all:
        call: v1.workspaces.projects.iterate
        args: {params: {fields: [id, identifier, name, is_member, archived_at, intake_view, timezone]}}
        cache: 0s
      usable: {use: _usable_ids, args: {projects: "{{ all }}"}}
    result: "{{ all | where('id', 'in', usable) | order('identifier') }}"

  # In the paid editions a teamspace gives access to a project without membership, so there Plane is asked.
  _usable_ids:
    input: [projects]
    steps:
      open: {let: "{{ projects | rejectattr('archived_at') }}"}
      plane: {when: open | rejectattr('is_member'), use: _edition}
      tried:
        when: plane.edition == 'paid'
        each: "{{ open | rejectattr('is_member') }}"
        rows: state
        args: {project: "{{ item }}"}
        catch: true
      # After any other failure the project stays, so that what reads it says what went wrong.
      granted:
        each: "{{ tried }}"
        when: item.kind not in ['forbidden', 'not_found', 'invalid']
        let: "{{ item.item }}"
    result: "{{ (open | selectattr('is_member') + granted) | pluck('id') }}"

  # One of those by name, id, link or row, or an error that says why it is not among them.
  project:
    input: {name: string}
    steps:
      link: {use: _web_link, args: {text: "{{ name }}"}}
      found: {resolve: project, name: "{{ link.project or name }}"}
      # This reads the cached list again, in case the project has just been joined or restored.
      again:
        when: found.archived_at or not found.is_member
        resolve: _my_project
        name: "{{ found }}"
        catch: [no_match]
      closed:
        when: again.error
        fail: |
          {% if found.archived_at %}
          The project {{ found.identifier }} is archived. Restore it in Plane first.
          {% else %}
          The key's user has not joined the project {{ found.identifier }}. Join it in Plane first.
          {% endif %}
    result: "{{ again.value or found }}"

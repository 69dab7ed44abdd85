# The instance and its people.
lookups:
  member:
    input: {project?: _id}
    use: _people
    args: "{{ input }}"
    aliases: {me: {use: _my_id}, none: null}
    match:
      - row.id
      # From Plane 1.5 on, a guest is shown no emails.
      - row.email | default
      - row.display_name
      - row.first_name ~ ' ' ~ row.last_name
      - "'@' ~ row.display_name"
      - "'@' ~ row.email if row.email | default"
      # The space keeps a first name from matching exactly, so that a display name wins in any letter case.
      - row.first_name ~ ' '
    show: "{{ row.display_name }} <{{ row.email | default(row.first_name ~ ' ' ~ row.last_name) }}>"
    print: [row.display_name, "row.email | default(row.first_name ~ ' ' ~ row.last_name)"]

routines:
  # The key's user.
  me:
    steps:
      user: {call: v1.users.me, cache: 5m}
    result: "{{ user }}"

  # Today for the key's user, which relative dates count from. Plane shows their time zone only as the offset of
  # its timestamps. A project's zone with that offset is preferred, since it knows about summer time.
  local_date:
    steps:
      page:
        call: v1.workspaces.projects.list
        args: {params: {fields: [id, timezone, updated_at], per_page: 100}}
        cache: 5m
      projects: {let: "{{ page.results | order('-updated_at') }}"}
    result: "{{ now | date((projects | first).updated_at | zone_among(projects | pluck('timezone'))) }}"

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
      all: {when: not project, call: v1.workspaces.members.list, cache: 5m, catch: [forbidden]}
      joined: {when: all.error, use: _my_projects}
      lists:
        each: "{{ [project] if project else joined }}"
        call: v1.workspaces.projects.members.list
        args: {project: "{{ item }}"}
        cache: 5m
    result: "{{ lists[0] if project else all.value or lists | flatten | unique(attribute='id') }}"

  # The same `people`, with an empty `email` where Plane does not show one.
  _with_emails:
    input: [people]
    steps:
      all: {each: "{{ people }}", let: "{{ {'email': ''} | merge(item) }}"}
    result: "{{ all }}"

  # Names by id that cover `ids`. The workspace is asked only about those who are not in the project.
  _people_names:
    input: [ids, project?]
    steps:
      members: {rows: member, ids: "{{ ids }}", args: {project: "{{ project }}"}}
      others: {when: "project and ids | reject('in', members.names)", rows: member, catch: true}
    result: "{{ others.value.names | merge(members.names) }}"

  # Names by id for the people mentioned in an item's description. Absent, and free, if nobody is.
  _mentioned:
    input: [issue]
    steps:
      names:
        when: issue.description_html | mentions
        use: _people_names
        args: {ids: "{{ issue.description_html | mentions }}", project: "{{ project }}"}
    result: "{{ names }}"

  # Who made a comment or a logged change, and when. `minute` is in the zone of the key's user, named unless it is UTC.
  _byline:
    input: [row, people]
    result:
      person: >-
        {{ people[row.actor.id] | default(row.actor.email | default(row.actor.display_name)) if row.actor
           else 'someone' }}
      at: "{{ row.created_at | time }}"
      minute: "{{ row.created_at[:16] | replace('T', ' ') }}{{ row.created_at[16:] | matches('[+-]..:..$') | first }}"

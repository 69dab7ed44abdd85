# The instance and its people.
lookups:
  member:
    input: {project?: _id}
    use: _people
    args: "{{ input }}"
    aliases: {me: {use: _my_id}, none: null}
    match:
      - row.id
      - row.email
      - row.display_name
      - row.first_name ~ ' ' ~ row.last_name
      - "'@' ~ row.display_name"
      - "'@' ~ row.email"
      # The space keeps a first name from matching exactly, so that a display name wins in any letter case.
      - row.first_name ~ ' '
    show: "{{ row.display_name }} <{{ row.email }}>"
    print: [row.display_name, row.email]

routines:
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

# What the command line asks Plane for its own needs. No client is offered these tools.
tools:
  shell_user:
    toolset: shell
    description: For `login`. Whether Plane's API is at the base URL, and whose key it is.
    steps:
      me: {call: v1.users.me, catch: [not_found, not_plane, unauthorized, forbidden]}
      key:
        when: me.kind in ['unauthorized', 'forbidden']
        fail: "{{ web_url }} does not accept this key. Create one in Plane, under Profile settings, Personal access tokens."
    output: "{{ me.error }}"
    result:
      user: "{{ me.value.email if me.value else none }}"

  shell_workspace:
    toolset: shell
    description: For `login`. Whether the key reaches the workspace.
    steps:
      projects: {call: v1.workspaces.projects.iterate, limit: 1, catch: [not_found, not_plane, forbidden, unauthorized]}
    output: ""
    result:
      reached: "{{ not projects.error }}"

  shell_projects:
    toolset: shell
    description: For `.` as a key. The identifiers that keys start with.
    steps:
      projects: {call: v1.workspaces.projects.iterate}
    output: ""
    result:
      identifiers: "{{ projects | pluck('identifier') }}"

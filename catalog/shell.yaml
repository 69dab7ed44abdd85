# What the command line asks Plane for its own needs. No client is offered these tools.
tools:
  shell_user:
    toolset: shell
    description: For `login`. Whether Plane's API is at the base URL, and whose key it is.
    steps:
      me: {call: v1.users.me, catch: [not_found, not_plane, unauthorized, forbidden]}
      key:
        when: me.kind in ['unauthorized', 'forbidden']
        fail: >-
          {{ web_url }} does not accept this key.
          Create one in Plane, under Profile settings, Personal access tokens.
    output: ""
    result:
      user: "{{ me.value.email if me.value else none }}"

  shell_workspace:
    toolset: shell
    description: For `login`. Whether the key reaches the workspace.
    steps:
      projects:
        call: v1.workspaces.projects.iterate
        limit: 1
        catch: [not_found, not_plane, forbidden, unauthorized]
    output: ""
    result:
      reached: "{{ not projects.error }}"

  shell_projects:
    toolset: shell
    description: For `.` as a key. The identifiers that keys start with.
    steps:
      projects: {call: v1.workspaces.projects.iterate, args: {params: {fields: [id, identifier]}}}
    output: ""
    result:
      identifiers: "{{ projects | pluck('identifier') }}"

  shell_sync:
    toolset: sync
    description: For `sync`. Reads what later questions will need. Relations are left out, as they last only minutes.
    input: {all: boolean}
    steps:
      scope: {use: _scope}
      # A column is read from Plane if the statement names it, however few rows it gives.
      rows:
        query: |
          SELECT count(*) AS items,
            {% if input.all %}
            (SELECT count(*) FROM _comments) AS comments, (SELECT count(*) FROM _history) AS changes,
            (SELECT count(*) FROM _links) AS links,
            {% endif %}
            (SELECT description || estimate || state FROM items LIMIT 1) || (SELECT label FROM labels LIMIT 1) AS named
          FROM items
        args: {projects: "{{ scope.ids }}"}
      counts: {let: "{{ rows[0] }}"}
    output: |
      The mirror holds {{ counts['items'] | plural('item') }} of {{ scope.ids | length | plural('project') }}
      {%- if input.all %}, with {{ counts.comments | plural('comment') }}, {{ counts.changes | plural('change') }}
      {{- ' and ' ~ counts.links | plural('link') }}{% endif %}.
      {{ rows.incomplete | join(' ') }}
    result:
      counts: "{{ counts }}"
      left: "{{ rows.gaps | length }}"
      rate_limited: "{{ rows.gaps | where('kind', '==', 'rate_limited') | length > 0 }}"

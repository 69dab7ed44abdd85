# What the consent page asks Plane before it lets someone in. The reply is JSON: the key's `person`
# with the identifiers of the chosen `projects`, or the `field` of the form that is wrong with a `message`.
tools:
  sign_in:
    description: Plane knows the key, the key reaches the workspace, and the workspace has the projects.
    input:
      projects?: {type: array, items: {type: string}}
    steps:
      me: {call: v1.users.me}
      listed: {when: me, call: v1.workspaces.projects.iterate, catch: [forbidden, not_found]}
      chosen:
        each: "{{ input.projects }}"
        let:
          typed: "{{ item }}"
          by_identifier: "{{ listed.value | where('identifier', '==', item | upper) | pluck('identifier') }}"
      unknown: {let: "{{ chosen | rejectattr('by_identifier') | pluck('typed') }}"}
    output: |
      {% if listed.error %}
      {{ {'field': 'workspace', 'message': 'This key has no access to a workspace of that name.'} | json }}
      {% elif unknown %}
      {% set known = listed.value | pluck('identifier') | join(', ') | cut(200) %}
      {{ {'field': 'projects', 'message': 'There is no project ' ~ unknown | join(', ') | cut(50) ~ '. Choose from: ' ~ known} | json }}
      {% else %}
      {{ {'person': me.email, 'projects': chosen | pluck('by_identifier') | flatten | unique | list} | json }}
      {% endif %}

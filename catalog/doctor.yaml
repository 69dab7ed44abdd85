# What `plane-mcp doctor` asks Plane. Each tool is one check, and they run in order until one fails.
# One whose result has `note: true` is neither a pass nor a failure.
tools:
  doctor_access:
    toolset: doctor
    description: Plane answers at the base URL, and knows the key.
    steps:
      me: {call: v1.users.me, catch: true}
      route:
        when: me.status == 404
        fail: >-
          {{ base_url }} has no Plane API. Set PLANE_BASE_URL to the address of Plane's web app,
          without the workspace's slug.
      other: {when: me.error, fail: "{{ me.error }}"}
    output: "Plane answers, and the key is that of {{ me.value.first_name }} {{ me.value.last_name }} <{{ me.value.email }}>."

  doctor_workspace:
    toolset: doctor
    description: The key reaches the workspace, and the allow-list names its projects.
    input:
      projects: {type: array, items: {type: string}}
    steps:
      rows: {call: v1.workspaces.projects.iterate}
      unknown: {let: "{{ input.projects | map('upper') | reject('in', rows | map(attribute='identifier') | list) | list }}"}
      allowed:
        when: unknown
        fail: >-
          PLANE_PROJECTS names {{ unknown | join(", ") }}, which the workspace does not have.
          Use some of {{ rows | map(attribute="identifier") | join(", ") }}.
    output: "{{ workspace }}. Projects joined: {{ rows | selectattr('is_member') | list | length }} of {{ rows | length }}."

  doctor_version:
    toolset: doctor
    description: Plane is new enough.
    steps:
      found: {call: v1.instance.retrieve, catch: true}
      instance: {let: "{{ found.value.instance | default({}) }}"}
      name: {let: "{{ instance.current_version | default('') }}"}
      edition: {let: "{{ instance.edition | default('edition unknown') }}"}
      release: {let: "{{ name | matches('^v?([0-9]+)[.]([0-9]+)') | flatten | map('int') | list }}"}
      supported:
        when: release and release < [1, 1]
        fail: Plane {{ name }} has no work-items API. Upgrade it to 1.1 or later.
    output: |
      {% if not release -%}
      Plane does not give its version. The tools need 1.1 or later, and relations 1.3.
      {%- elif release < [1, 3] -%}
      {{ name }}, {{ edition }}. Relations need 1.3; the rest works.
      {%- else -%}
      {{ name }}, {{ edition }}.
      {%- endif %}
    result: {note: "{{ not release or release < [1, 3] }}"}

  doctor_v2:
    toolset: doctor
    description: Whether Plane serves API v2.
    steps:
      served: {use: _has_v2}
    output: |
      {% if served -%}
      Served.
      {%- elif served is none -%}
      Plane did not say whether it serves API v2.
      {%- else -%}
      Not served, as is usual on Community Edition. Only generic calls to v2 resources need it.
      {%- endif %}
    result: {note: "{{ not served }}"}

  doctor_paid:
    toolset: doctor
    description: Whether Plane has the routes that the toolset `paid` needs.
    input:
      tools: {type: array, items: {type: string}}
    steps:
      pages: {call: v1.workspaces.wiki.pages.list, args: {params: {per_page: 1}}, catch: true}
      unused: {let: "{{ not pages.error and 'paid' not in input.tools | map('lower') }}"}
    output: |
      {% if unused -%}
      This Plane has pages. For their tools and time logging, add paid to PLANE_TOOLS:
      {{- ' ' ~ (input.tools or ['tasks', 'planning', 'manage', 'api']) | join(',') }},paid
      {%- elif not pages.error -%}
      Served.
      {%- elif pages.status == 404 -%}
      Not served, as is usual on Community Edition.
      {%- else -%}
      {{ pages.error }}
      {%- endif %}
    result:
      note: "{{ unused or pages.error and 'paid' in input.tools | map('lower') }}"
      unused: "{{ unused }}"

  doctor_budget:
    toolset: doctor
    description: How many requests the key has left, from the headers of the replies above.
    input:
      remaining?: {type: integer}
    output: |
      {% if input.remaining is not defined -%}
      The number of requests left is not known.
      {%- elif input.remaining < 10 -%}
      Requests left this minute: {{ input.remaining }}. Calls will wait; if something else uses this key, give it its own.
      {%- else -%}
      Requests left this minute: {{ input.remaining }}.
      {%- endif %}
    result: {note: "{{ input.remaining is not defined or input.remaining < 10 }}"}

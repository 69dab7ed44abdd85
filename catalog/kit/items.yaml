# Finding one item, however it is named.
routines:
  # An item by key, link, id or title, with its `key` and `url`. `project`, `parent` and `expand` are expanded.
  issue:
    input: {key: string, expand?: names}
    steps:
      given: {use: _key, args: {text: "{{ key }}"}}
      params: {let: {expand: "{{ ['project', 'parent'] + expand }}"}}
      by_key:
        when: given.key
        call: v1.workspaces.workItems.retrieveByIdentifier
        args: {identifier: "{{ given.key }}", params: "{{ params }}"}
        catch: [forbidden, not_found, refused]
      missing: {when: by_key.kind == 'not_found', use: _explain_key, args: {tried: "{{ by_key }}"}}
      by_id: {when: given.id, use: _issue_by_id, args: {id: "{{ given.id }}", project: "{{ given.project }}"}}
      # A key of no known project may be a title, such as UTF-8.
      by_title:
        when: not (by_key.value or by_id)
        use: _issue_by_title
        args: {title: "{{ key | trim }}", tried: "{{ by_key }}"}
      row: {let: "{{ by_key.value or by_id or by_title }}"}
    result: >-
      {{ row | merge(key=row.project.identifier ~ '-' ~ row.sequence_id,
                     url='%s/%s/browse/%s-%s/' | format(web_url, workspace, row.project.identifier, row.sequence_id)) }}

  # How a text names an item: by `identifier`, `number` and `key`, or by `id` and perhaps `project`. Empty for a title.
  _key:
    input: [text]
    steps:
      link: {use: _web_link}
      # Chat and Markdown put marks around a key, as in #ACME-1, `ACME-1` and [ACME-1](https://example.com).
      bare:
        let: >-
          {{ (link.item or link.key or text | trim | matches('^\\[([^]]+)\\]\\(\\S*\\)$') | flatten | first or text)
             | trim(' \t\r\n#<>`*[]') | trim }}
      found:
        let:
          id: "{{ bare | lower | matches('^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$') | first }}"
          key: "{{ bare | upper | matches('^([^ ./-]{1,12})-([0-9]{1,9})$') | first }}"
    result:
      identifier: "{{ found.key[0] }}"
      number: "{{ found.key[1] | int }}"
      key: "{{ found.key[0] ~ '-' ~ found.key[1] | int if found.key }}"
      id: "{{ found.id }}"
      project: "{{ link.project if found.id }}"

  # What a link to Plane's web app names: an item's `key`, or the ids of a `project` and perhaps an `item`.
  # The link may be bare, in angle brackets, or the target of a Markdown link. Empty for other text.
  _web_link:
    input: [text]
    steps:
      # Compiling the pattern is a tenth of a short command's time.
      parts:
        when: "'/' in text | unquote"
        let: >-
          {{ text | trim | unquote | matches(
               '^(?:\\[.*\\]\\()?<?(?:https?://([^/:]+)[^ ]*?)?(?:/([^/ ]+))??(?:/settings)?'
               ~ '/(browse|projects)/([^/?#>)| ]+)(.*)$') | first }}
      link:
        when: parts
        let:
          host: "{{ parts[0] }}"
          slug: "{{ parts[1] }}"
          key: "{{ parts[3] if parts[2] == 'browse' }}"
          project: "{{ parts[3] if parts[2] == 'projects' }}"
          item: "{{ parts[4] | matches('(?:/issues/|/work-items/|IssueId=)([0-9a-fA-F-]{36})') | flatten | first }}"
          # An address or a local name, such as localhost, says nothing of the host in people's links.
          our_host: "{{ web_url | matches('^https?://([^/:]+[.][a-z]+)(?:[:/]|$)') | flatten | first }}"
      other_plane:
        when: link.host and link.our_host and link.host | lower != link.our_host
        fail: >-
          That link is to {{ link.host }}, and this server works in {{ link.our_host }}. If they are the same Plane,
          send {{ 'the key ' ~ link.key if link.key else 'a key or name' }}.
      other_workspace:
        when: link.slug and workspace and link.slug != workspace
        fail: That link is to the workspace "{{ link.slug }}", not "{{ workspace }}". Send that as slug.
    result: "{{ link }}"

  # Fails, saying why the key `given` (from `_key`) led to no item when it was `tried`.
  _explain_key:
    input: [given, tried]
    steps:
      project: {use: project, args: {name: "{{ given.identifier }}"}}
      why:
        fail: |
          {% if tried.kind == 'not_found' %}
          {{ given.key }} does not exist, or is archived, a draft, or in intake.
          {{- ' Check the key, or try plane_list_intake.' }}
          {% elif project.identifier != given.identifier %}
          Keys of {{ project.name }} start with {{ project.identifier }}.
          {{- ' Send ' ~ project.identifier }}-{{ given.number }}.
          {% else %}
          {{ tried.error }}
          {% endif %}

  # The item with this id, as `params` ask for it. Plane wants its project too. Without the `project`, each of the
  # user's is tried, starting with the id `likely`.
  _issue_by_id:
    input: [id, params, project?, likely?]
    steps:
      mine: {when: not project, use: _my_projects}
      tried:
        each: "{{ [project] if project else ([likely] + mine | pluck('id')) | unique }}"
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ item }}", workItem: "{{ id }}", params: "{{ params }}"}
        catch: [not_found, forbidden, refused]
        until: result.value
      unknown:
        when: not (tried | last).value
        fail: >-
          No item has the id {{ id }}, or it is archived, a draft, in intake, or in a project out of reach.
          Send its key.
    result: "{{ (tried | last).value }}"

  # The one item with this whole title. `given` and `tried` tell of a first try as a key.
  _issue_by_title:
    input: [title, params, given, tried]
    steps:
      hits: {call: v1.workspaces.workItems.search, args: {params: {search: "{{ title }}", limit: 100000}}}
      same:
        each: "{{ hits.issues | where('name', '==', title) or hits.issues | containing(title, 'name') }}"
        when: item.name | fold == title | fold
        let: "{{ item }}"
      bad_key: {when: not same and given.key, use: _explain_key}
      near: {when: not same, use: _near_titles, args: {hits: "{{ hits.issues }}"}}
      unclear:
        when: same | length != 1
        fail: |-
          {{ same | length ~ ' items have the' if same else 'No item has the key or' }} title "{{ title | cut(80) }}".
          {{- ' Send a key.' }}
          {%- for hit in (same or near)[:8] %}
          {{- (' Matching: ' if same else ' Closest: ') if loop.first else ', ' }}
          {{- hit.project__identifier }}-{{ hit.sequence_id }} "{{ hit.name | cut(40) }}"{{ '.' if loop.last }}
          {%- endfor %}
      row:
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ same[0].project_id }}", workItem: "{{ same[0] }}", params: "{{ params }}"}
    result: "{{ row }}"

  # Search results whose titles are like this one, closest first. Without `hits`, its longer words are searched.
  _near_titles:
    input: [title, hits]
    steps:
      # Search answers 200 for a wrong workspace, and this does not.
      projects: {rows: project}
      by_word:
        when: projects and not hits
        each: "{{ (title | matches('[^ [:punct:][:digit:]]{4,}'))[:3] }}"
        call: v1.workspaces.workItems.search
        args: {params: {search: "{{ item }}", limit: 50}}
    result: >-
      {{ (hits or by_word | pluck('issues') | flatten | unique(attribute='id'))[:500] | closest(title, 'name') }}

  # The key of an item's parent, which Plane's web app allows to be in another project.
  _parent_key:
    input: [issue]
    steps:
      home: {let: "{{ issue.parent.project_id if issue.parent }}"}
      projects: {when: home and home != project.id, rows: project, ids: "{{ home }}"}
    result: >-
      {{ project.identifier ~ '-' ~ issue.parent.sequence_id if home == project.id
         else projects.names[home] ~ '-' ~ issue.parent.sequence_id if home in projects.names
         else '(an item of a hidden project)' }}

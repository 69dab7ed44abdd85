# Finding one item.
routines:
  # What a link to Plane's web app names: an item's `key`, or the ids of a `project` and perhaps an `item`. Absent for other text.
  _web_link:
    input: [text]
    steps:
      # The link may be bare, in angle brackets, or the target of a Markdown link.
      parts:
        let: >-
          {{ input.text | trim | unquote
             | matches('^(?:\\[.*\\]\\()?<?(?:https?://([^/:]+)[^ ]*?)?(?:/([^/ ]+))??(?:/settings)?/(browse|projects)/([^/?#>)| ]+)(.*)$')
             | first }}
      link: {when: parts, let: {host: "{{ parts[0] }}", slug: "{{ parts[1] }}", page: "{{ parts[2] }}", name: "{{ parts[3] }}"}}
      # An address or a local name, such as localhost, says nothing of the host in people's links.
      host: {when: link.host, let: "{{ web_url | matches('^https?://([^/:]+[.][a-z]+)(?:[:/]|$)') | flatten | first }}"}
      other_plane:
        when: host and link.host | lower != host
        fail: >-
          That link is to {{ link.host }}, and this server works in {{ host }}. If they are the same Plane, send
          {{ 'the key ' ~ link.name if link.page == 'browse' else 'a key or name' }}.
      elsewhere:
        when: link.slug and workspace and link.slug != workspace
        fail: That link is to the workspace "{{ link.slug }}", not "{{ workspace }}". Send that as slug.
      named:
        when: link
        let:
          key: "{{ link.name if link.page == 'browse' }}"
          project: "{{ link.name if link.page == 'projects' }}"
          item: "{{ parts[4] | matches('(?:/issues/|/work-items/|IssueId=)([0-9a-fA-F-]{36})') | flatten | first }}"
    result: "{{ named }}"

  # How a text names an item: by `identifier`, `number` and `key`, or by `id` and perhaps `project`. Absent for a title.
  _key:
    input: [text]
    steps:
      link: {use: _web_link, args: "{{ input }}"}
      # Chat and Markdown put marks around a key, as in #ACME-1, `ACME-1` and [ACME-1](https://example.com).
      bare:
        let: >-
          {{ (link.item or link.key or input.text | trim | matches('^\\[([^]]+)\\]\\(\\S*\\)$') | flatten | first or input.text)
             | trim(' \t\r\n#<>`*[]') | trim }}
      id: {let: "{{ bare | lower | matches('^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$') | first }}"}
      parts: {let: "{{ bare | upper | matches('^([^ ./-]{1,12})-([0-9]{1,9})$') | first }}"}
      by_key: {when: parts, let: {identifier: "{{ parts[0] }}", number: "{{ parts[1] | int }}", key: "{{ parts[0] }}-{{ parts[1] | int }}"}}
    result: "{{ {'id': id, 'project': link.project, 'key': none} if id else by_key }}"

  # The item with this id, as `params` ask for it. Plane wants its project too, so each of `projects` is tried.
  _issue_by_id:
    input: [id, projects, params]
    steps:
      tried:
        each: "{{ input.projects }}"
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ item }}", workItem: "{{ input.id }}", params: "{{ input.params }}"}
        catch: [not_found, forbidden, refused]
        until: result.value
      unknown:
        when: not (tried | last).value
        fail: No item has the id {{ input.id }}, or it is archived, a draft, in intake, or in a project out of reach. Send its key.
    result: "{{ (tried | last).value }}"

  # An item by key, link, id or title, with its `key` and `url`, and `project`, `parent` and `expand` expanded.
  issue:
    input: {key: string, expand?: names}
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      params: {let: {expand: "{{ ['project', 'parent'] + input.expand }}"}}
      by_key:
        when: given.key
        call: v1.workspaces.workItems.retrieveByIdentifier
        args: {identifier: "{{ given.key }}", params: "{{ params }}"}
        catch: [forbidden, not_found, refused]
      missing: {when: by_key.kind == 'not_found', use: _no_such_issue, args: "{{ given }}"}
      id: {let: "{{ given.id if not given.key }}"}
      linked: {when: id and given.project, use: project, args: {name: "{{ given.project }}"}}
      mine: {when: id and not given.project, use: _my_projects}
      by_id: {when: id, use: _issue_by_id, args: {id: "{{ id }}", projects: "{{ ([linked] + mine) | pluck('id') }}", params: "{{ params }}"}}
      # A key of no known project may be a title, such as UTF-8.
      hit:
        when: not (by_key.value or id)
        use: _titled
        args: {title: "{{ input.key | trim }}", as_key: "{{ given }}", why: "{{ by_key.error }}"}
      by_title:
        when: hit
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ hit.project_id }}", workItem: "{{ hit.id }}", params: "{{ params }}"}
      row: {let: "{{ by_key.value or by_id or by_title }}"}
      key: {let: "{{ row.project.identifier }}-{{ row.sequence_id }}"}
    result: "{{ row | merge(key=key, url=web_url ~ '/' ~ workspace ~ '/browse/' ~ key ~ '/') }}"

  # Fails, saying why Plane answered 404 for a key.
  _no_such_issue:
    input: [identifier, key]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      missing: {fail: "{{ input.key }} does not exist, or is archived, a draft, or in intake. Check the key, or try plane_list_intake."}

  # Fails, saying why Plane refused a key.
  _refused_key:
    input: [identifier, number, why]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      by_name:
        when: project.identifier != input.identifier
        fail: "Keys of {{ project.name }} start with {{ project.identifier }}. Send {{ project.identifier }}-{{ input.number }}."
      refused: {fail: "{{ input.why }}"}

  # The one search result with this whole title. `as_key` and `why` tell of a first try as a key.
  _titled:
    input: [title, as_key?, why?]
    steps:
      hits: {call: v1.workspaces.workItems.search, args: {params: {search: "{{ input.title }}", limit: 100000}}}
      exact: {let: "{{ hits.issues | where('name', '==', input.title) }}"}
      same:
        each: "{{ exact or hits.issues | containing(input.title, 'name') }}"
        when: item.name | fold == input.title | fold
        let: "{{ item }}"
      refused: {when: not same and input.as_key, use: _refused_key, args: "{{ input.as_key | merge(why=input.why) }}"}
      near: {when: not same, use: _near_titles, args: {title: "{{ input.title }}", hits: "{{ hits.issues }}"}}
      unclear:
        when: same | length != 1
        fail: |-
          {{ same | length ~ ' items have the' if same else 'No item has the key or' }} title "{{ input.title | cut(80) }}". Send a key.
          {%- for hit in (same or near)[:8] %}{{ (' Matching:' if same else ' Closest:') if loop.first else ',' }}
          {{- ' ' ~ hit.project__identifier }}-{{ hit.sequence_id }} "{{ hit.name | cut(40) }}"{{ '.' if loop.last }}{% endfor %}
    result: "{{ same[0] }}"

  # Search results whose titles are like this one, closest first. Without `hits`, its longer words are searched.
  _near_titles:
    input: [title, hits]
    steps:
      # Search answers 200 for a wrong workspace, and this does not.
      projects: {rows: project}
      by_word:
        when: projects and not input.hits
        each: "{{ (input.title | matches('[^ [:punct:][:digit:]]{4,}'))[:3] }}"
        call: v1.workspaces.workItems.search
        args: {params: {search: "{{ item }}", limit: 50}}
      hits: {let: "{{ input.hits or by_word | pluck('issues') | flatten | unique(attribute='id') }}"}
    result: "{{ hits[:500] | closest(input.title, 'name') }}"

  # The key of an item's parent, which Plane's web app allows to be in another project.
  _parent_key:
    input: [issue]
    steps:
      parent: {let: "{{ input.issue.parent }}"}
      projects: {when: parent and parent.project_id != input.issue.project.id, rows: project, ids: "{{ parent.project_id }}"}
      identifier: {when: parent, let: "{{ projects.names[parent.project_id] | default if projects else input.issue.project.identifier }}"}
    result: "{{ identifier ~ '-' ~ parent.sequence_id if identifier else '(an item of a hidden project)' }}"

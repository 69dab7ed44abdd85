# What the generic tools need: ids for the names in a call.
lookups:
  # The rows of any list method, by whichever of the usual fields they have.
  _row:
    input: [list, args]
    use: _listed_rows
    args: "{{ input }}"
    match:
      - row.display_name | default or row.name | default or row.title | default or row.email | default or row.id
      - row.name | default
      - row.url | default
      - row.version | default
      - row.value | default
      - (row.attributes | default({})).name | default
      - row.comment_html | default | markdown
      - row.id

routines:
  _listed_rows:
    input: [list, args]
    steps:
      rows: {call: "{{ input.list }}", allow: read, args: "{{ input.args }}"}
    result: "{{ rows }}"

  # A call's `args`, with the project filled in if an item is named without it.
  _with_project:
    input: [resource, method, args?]
    steps:
      args: {let: "{{ input.args or {} }}"}
      wanted: {let: "{{ describe(input.resource, input.method).method.parameters | default([]) | pluck('name') }}"}
      issue:
        when: "'project' in wanted and 'workItem' in wanted and args.workItem | default and not args.project | default"
        use: issue
        args: {key: "{{ args.workItem | string }}", slug: "{{ args.slug if args.slug | default }}"}
    result: "{{ args | merge(project=issue.project.identifier) }}"

  # The arguments to send, with ids in place of names. Refuses v2 where there is none.
  _with_ids:
    input: [resource, method, args]
    steps:
      about: {let: "{{ describe(input.resource, input.method).method }}"}
      v2: {when: about.api == 'v2', use: _has_v2}
      no_v2:
        when: v2 is false
        fail: >-
          This Plane has no API v2. Use the task tools, or
          {% if about.counterpart %}the same call as {{ about.counterpart }}
          {{- ', if this is a paid edition' if about.counterpart_edition == 'paid' }}
          {%- else %}plane_resources with api: "v1"{% endif %}.
      found: {let: "{{ names_in(input.resource, input.method, input.args) }}"}
      membership:
        when: >-
          input.resource == 'v1.workspaces.projects.members' and found.args.member | default
          and not found.args.member | matches('^[0-9a-fA-F-]{36}$')
        fail: >-
          This method needs the id of a membership, not a person. Only its create returns that id, and no list has it.
          To change someone's role or remove them, use the project's settings in Plane.
      # An id in the path may belong to the one before it, so these go in turn.
      path:
        each: "{{ found.names | selectattr('in_path') }}"
        steps:
          args: {let: "{{ previous or found.args }}"}
          id: {use: _id_of, args: {reference: "{{ item }}", args: "{{ args }}"}}
        result: "{{ args | put({item.at: id}) }}"
      args: {let: "{{ path | last or found.args }}"}
      others:
        each: "{{ found.names | rejectattr('in_path') }}"
        steps:
          id: {use: _id_of, args: {reference: "{{ item }}", args: "{{ args }}"}}
        result: "{{ {item.at: id} }}"
      all: {let: "{{ args | put({} | merge(others)) }}"}
      value:
        when: input.resource == 'v1.workspaces.projects.workItems.propertyValues' and all.data | default
        use: _option_ids
        args: {project: "{{ all.project }}", property: "{{ all.property }}", value: "{{ all.data.value }}"}
    result: "{{ all | put({'/data/value': value}) if value else all }}"

  # The value of a custom field, with the ids of its options in place of their names. Absent if it has no options.
  _option_ids:
    input: [project, property, value?]
    steps:
      list: {let: v1.workspaces.projects.workItemProperties.options.list}
      here: {let: {project: "{{ project }}", property: "{{ property }}"}}
      options: {when: value, use: _listed_rows, args: {list: "{{ list }}", args: "{{ here }}"}, catch: [404, 400]}
      chosen:
        when: options.value
        each: "{{ [value] | flatten }}"
        resolve: _row
        name: "{{ item | string }}"
        args: {list: "{{ list }}", args: "{{ here }}"}
    result: "{{ (chosen[0].id if value is string else chosen | pluck('id')) if chosen }}"

  # The id for one entry of `names_in`. The path ids in `args` that it depends on are ids already.
  _id_of:
    input: [reference, args]
    steps:
      kind: {let: "{{ reference.kind }}"}
      name: {let: "{{ reference.name }}"}
      owners: {each: "{{ reference.list_ids }}", when: "args[item] | default", let: "{{ {item: args[item]} }}"}
      here: {let: "{{ {} | merge(owners) }}"}
      item: {when: kind == 'item', use: _item_id, args: {reference: "{{ reference }}", args: "{{ args }}"}}
      project:
        when: kind == 'project'
        steps:
          link: {use: _web_link, args: {text: "{{ name }}"}}
          row: {resolve: project, name: "{{ link.project or name }}"}
        result: "{{ row }}"
      request: {when: kind == 'intake', use: _intake_request, args: {key: "{{ name }}"}}
      member: {when: kind == 'member', resolve: member, name: "{{ name }}", args: "{{ here }}"}
      state: {when: kind == 'state', resolve: state, name: "{{ name }}", args: "{{ here }}"}
      label: {when: kind == 'label', resolve: label, name: "{{ name }}", args: "{{ here }}"}
      cycle: {when: kind == 'cycle', resolve: cycle, name: "{{ name }}", args: "{{ here }}"}
      module: {when: kind == 'module', resolve: module, name: "{{ name }}", args: "{{ here }}"}
      other:
        when: not kind
        steps:
          row: {resolve: _row, name: "{{ name }}", args: {list: "{{ reference.list }}", args: "{{ here }}"},
                catch: [no_match]}
          unknown: {when: row.error, fail: "{{ row.error }} The rows are those of {{ reference.list }}."}
        result: "{{ row.value }}"
      row: {let: "{{ project or request or member or state or label or cycle or module or other }}"}
    result: "{{ item or (row.id if row else none) }}"

  # An item's id, or its key where the path takes that.
  _item_id:
    input: [reference, args]
    steps:
      given: {when: reference.at == '/identifier', use: _key, args: {text: "{{ reference.name }}"}}
      issue: {when: not given.key, use: issue, args: {key: "{{ reference.name }}"}}
      # Plane accepts a comment under the wrong project, and then never shows it.
      elsewhere:
        when: reference.at == '/workItem' and args.project | default(issue.project.id) | lower != issue.project.id
        fail: "{{ issue.key }} is in the project {{ issue.project.identifier }}. Send that as project."
    result: "{{ given.key or issue.key if reference.at == '/identifier' else issue.id }}"

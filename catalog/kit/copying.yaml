# Moving an item to another project, which Plane cannot do: it is copied, and the original cancelled.
# Each copied row has the id of its original as `external_id`, so a move that is sent again copies nothing twice.
routines:
  # Moves an item to the project of that `name`. Gives the copy's `key` and `url`, `changes` and `notes`.
  _move_issue:
    input: [issue, name]
    steps:
      target: {use: project}
      same: {when: target.id == project.id, fail: "{{ issue.key }} is in {{ target.identifier }} already."}
      states: {rows: state}
      cancelled: {let: "{{ states | where('group', '==', 'cancelled') | order('sequence') | first }}"}
      no_state: {when: not cancelled, fail: "{{ project.identifier }} has no cancelled state for the original."}
      fields: {use: _fields_to_copy}
      parts: {use: _parts_to_copy}
      earlier:
        call: v1.workspaces.projects.workItems.list
        args: {project: "{{ target }}", params: {external_source: plane-mcp, external_id: "{{ issue.id }}"}}
        catch: [not_found]
      is_closed: {let: "{{ issue.state == cancelled.id }}"}
      pointed:
        each: "{{ parts.comments }}"
        when: is_closed and not earlier.value
        let: '{{ item.comment_html | markdown | matches("^Moved to .([^ ]+-[0-9]+)]") | flatten }}'
      moved_on:
        when: pointed | flatten
        fail: "{{ issue.key }} was moved to {{ pointed | flatten | last }}. Move that, or reopen {{ issue.key }} first."
      differences:
        when: earlier.value
        use: _unlike_copy
        args: {data: "{{ fields.data }}", copy: "{{ earlier.value }}"}
      # Cancelling the original would bury what it has and the copy lacks.
      diverged:
        when: >-
          differences and not is_closed and (issue.updated_at > earlier.value.created_at or earlier.value.archived_at)
        fail: >-
          {{ issue.key }} was copied to {{ target.identifier }}-{{ earlier.value.sequence_id }} before, and the two now
          differ in {{ differences | listed }}. Make them agree or delete the copy, and move it again.
      created:
        when: not earlier.value
        use: _apply_create
        args: {project: "{{ target }}", data: "{{ fields.data }}", names: "{{ fields.names }}", groups: []}
      key: {let: "{{ created.key or target.identifier ~ '-' ~ earlier.value.sequence_id }}"}
      url: {let: "{{ web_url }}/{{ workspace }}/browse/{{ key }}/"}
      pointer_html: {let: "{{ ('Moved to [' ~ key ~ '](' ~ url ~ ').') | html(format='markdown') }}"}
      copied:
        use: _copy_parts
        catch: true
        args:
          issue: "{{ (created.row or earlier.value) | merge(project=target, key=key) }}"
          source: "{{ issue }}"
          resumed: "{{ not created }}"
      unfinished:
        when: copied.error
        fail: "{{ key }} is not complete yet. {{ copied.error }} Send the same call again to finish it."
      pointer:
        call: v1.workspaces.projects.workItems.comments.create
        args:
          data:
            comment_html: "{{ pointer_html }}"
            external_source: plane-mcp
            external_id: moved to {{ key }}
        catch: [409]
        note: commented on {{ issue.key }}
      closed:
        when: issue.state != cancelled.id
        call: v1.workspaces.projects.workItems.update
        args: {data: {state: "{{ cancelled.id }}"}}
        before: "{{ issue }}"
    result:
      key: "{{ key }}"
      url: "{{ url }}"
      changes: >-
        {{ (created.lines or ['The copy was there already.'])
           + ['copied: ' ~ copied.value.made | join(', ') if copied.value.made,
              issue.key ~ ' is ' ~ cancelled.name ~ ', with a comment that points to ' ~ key ~ '.'] }}
      notes:
        - "{{ created.unstored }}"
        - >-
          {{ 'The copy was left as it is, and differs in ' ~ differences | reject('eq', 'state') | listed ~ '.'
             if differences | reject('eq', 'state') }}
        - >-
          Not carried over:
          {{ ((fields.lost if created else []) + parts.lost + copied.value.lost
              + ['its history, cycle and modules']) | join('; ') }}.

  # The names of the fields in which an earlier `copy` differs from the `data` that a new one would get.
  _unlike_copy:
    input: [data, copy]
    steps:
      # The copy's images have ids of their own.
      alike:
        each: "{{ [data | merge(archived_at=none), copy] }}"
        steps:
          no_ids: {let: "{{ item.description_html | images | selectattr('asset') | map('merge', {'id': ''}) }}"}
        result: "{{ item | merge(description_html=item.description_html | named(no_ids | index('asset', 'id'))) }}"
    result: >-
      {{ alike[0] | unlike(alike[1]) | list
         | named({'name': 'title', 'description_html': 'description', 'archived_at': 'being archived'}) }}

  # The `data` of the copy in `target`, `names` for its ids, and in words what is `lost`.
  _fields_to_copy:
    input: [issue, target, states]
    steps:
      here: {let: {project: "{{ target.id }}"}}
      old_state: {let: "{{ states | where('id', '==', issue.state) | first }}"}
      same_state: {resolve: state, name: "{{ old_state.name }}", args: "{{ here }}", catch: [no_match, ambiguous]}
      new_states: {rows: state, args: "{{ here }}"}
      state:
        let: >-
          {{ same_state.value or new_states | where('group', '==', old_state.group or '') | order('sequence') | first }}
      old_labels: {when: issue.labels, rows: label, ids: "{{ issue.labels }}"}
      labels:
        each: "{{ old_labels | where('id', 'in', issue.labels) | pluck('name') }}"
        resolve: label
        name: "{{ item }}"
        args: "{{ here }}"
        catch: [no_match, ambiguous]
      members: {rows: member, args: "{{ here }}"}
      outsiders: {let: "{{ issue.assignees | reject('in', members.names) }}"}
      people: {when: outsiders, use: _people_names, args: {ids: "{{ outsiders }}", project: "{{ project }}"}}
      data:
        let: >-
          {{ issue | pick('name', 'description_html', 'priority', 'start_date', 'target_date')
             | merge(state=state.id, labels=labels | pluck('value.id') | unique,
                     assignees=issue.assignees | reject('in', outsiders),
                     external_source='plane-mcp', external_id=issue.id) }}
      names:
        use: _names
        args: {project: "{{ target }}", row: "{{ data }}", wanted: [state, assignees, labels], parents: []}
      unknown: {let: "{{ labels | selectattr('error') | pluck('item') }}"}
    result:
      data: "{{ data }}"
      names: "{{ names }}"
      lost:
        - "{{ 'the state ' ~ old_state.name if same_state.error }}"
        - "{{ 'the labels ' ~ unknown | listed if unknown }}"
        - "{{ 'the assignees ' ~ outsiders | named(people, '(a former member)') | listed if outsiders }}"
        - "{{ 'its estimate' if issue.estimate_point }}"
        - "{{ 'its parent' if issue.parent }}"

  # An item's `comments`, `links` and downloaded `files`, and in words what is `lost`.
  _parts_to_copy:
    input: [issue]
    steps:
      comments: {use: _comments}
      links: {call: v1.workspaces.projects.workItems.links.iterate}
      attached: {use: _attachments}
      relations: {use: _relations}
      all: {use: _parents}
      below: {use: _below, args: {rows: "{{ all }}", id: "{{ issue.id }}"}}
      names: {let: "{{ attached.files | index('id', 'name') }}"}
      images: {let: "{{ ([issue.description_html] + comments | pluck('comment_html')) | images }}"}
      files:
        each: "{{ (images | pluck('asset') | select + attached.files | pluck('id')) | unique }}"
        steps:
          named:
            when: item in names
            call: v1.workspaces.projects.workItems.attachments.retrieve
            args: {attachment: "{{ item }}"}
            save: {name: "{{ names[item] }}", keep: true}
            else: {use: _save_image, args: {asset: "{{ item }}", stem: "image-{{ position }}", keep: true}}
        result: "{{ named }}"
        catch: [not_found, forbidden, refused, failed]
      unread: {each: "{{ files | selectattr('error') }}", let: "{{ item.item | named(names, 'an image') }}"}
    result:
      comments: "{{ comments }}"
      links: "{{ links | order('created_at') }}"
      files: "{{ files | selectattr('value') }}"
      lost:
        - "{{ below | length | plural('sub-item') ~ ', still under ' ~ issue.key if below }}"
        - "{{ relations | length | plural('relation') if relations }}"
        - "{{ unread | listed ~ ', which could not be downloaded' if unread }}"

  # Gives `issue` the `parts` of `source`. Says in words what it `made`, and what is `lost`.
  _copy_parts:
    input: [issue, source, parts, resumed, pointer_html]
    steps:
      present: {when: parts.files and resumed, call: v1.workspaces.projects.workItems.attachments.list}
      files:
        each: "{{ parts.files }}"
        steps:
          earlier: {let: "{{ present | where('external_id', '==', item.item) | first }}"}
          fields: {use: _upload_fields, args: {file: "{{ item.value }}"}}
          sent:
            when: not earlier
            call: v1.workspaces.projects.workItems.attachments.create
            args: {data: "{{ fields | merge(external_source='plane-mcp', external_id=item.item) }}"}
            upload: "{{ item.value }}"
            catch: [invalid]
            note: ""
        result:
          old: "{{ item.item }}"
          new: "{{ earlier.id or sent.value.asset_id | default(sent.value.id) }}"
          name: "{{ item.value.name }}"
      # An image is shown by the id of its file, which belongs to one project.
      new_ids: {let: "{{ files | selectattr('new') | index('old', 'new') }}"}
      description: {let: "{{ issue.description_html | named(new_ids) }}"}
      described:
        when: description != issue.description_html
        call: v1.workspaces.projects.workItems.update
        args: {data: {description_html: "{{ description }}"}}
        before: "{{ issue }}"
        note: ""
      links:
        each: "{{ parts.links }}"
        use: link
        args: {url: "{{ item.url }}", title: "{{ item.title if item.title }}"}
      own:
        each: "{{ parts.comments }}"
        when: "{'comment_html': pointer_html} | unlike(item)"
        let: "{{ item }}"
      posted:
        when: own and resumed
        call: v1.workspaces.projects.workItems.comments.iterate
        args: {params: {fields: [id, external_id]}}
      comments:
        each: "{{ own | where('id', 'not in', posted | pluck('external_id')) }}"
        call: v1.workspaces.projects.workItems.comments.create
        args:
          data:
            comment_html: >-
              <p><em>{{ item.actor.display_name if item.actor else 'Someone' }} wrote on {{ item.created_at | date }},
              in {{ source.key }}:</em></p>{{ item.comment_html | named(new_ids) | safe }}
            external_source: plane-mcp
            external_id: "{{ item.id }}"
        catch: [409, refused]
        note: ""
      refused: {let: "{{ comments | where('kind', '==', 'refused') | length }}"}
      unsent: {let: "{{ files | rejectattr('new') | pluck('name') }}"}
    result:
      made:
        - "{{ (own | length - refused) | plural('comment') if own }}"
        - "{{ links | length | plural('link') if links }}"
        - "{{ new_ids | length | plural('file') if new_ids }}"
      lost:
        - "{{ refused | plural('comment') ~ ' with live markup' if refused }}"
        - "{{ unsent | listed ~ ', which Plane refused' if unsent }}"

# Archived items. Plane shows them by no route, but takes an update by id.
routines:
  # An item as `issue` gives it. If `archived` is among the `given` inputs, it may be an archived one,
  # of which only the ids are known.
  _issue_to_update:
    input: [key, given]
    steps:
      shown: {when: given.archived is undefined, use: issue, else: {use: _shown_or_archived}}
    result: "{{ shown }}"

  _shown_or_archived:
    input: [key, given]
    steps:
      shown: {use: issue, catch: [failed]}
      hidden:
        when: shown.error
        steps:
          named: {use: _key, args: {text: "{{ key }}"}}
          logged: {use: _archived_by_us}
          ids: {let: "{{ logged or (named if named.project and not given.archived) }}"}
          unknown:
            when: not ids
            fail: >-
              {{ shown.error }}
              {{ 'If it is archived, send its link from the archives of its project.' if not given.archived }}
          other_fields:
            when: >-
              given | list
              | reject('in', ['key', 'keys', 'matching', 'expect', 'project', 'archived', 'comment', 'format'])
            fail: "{{ ids.key or 'The item' }} is archived. First send only archived: false."
          project: {use: project, args: {name: "{{ ids.project }}"}}
        result:
          id: "{{ ids.id }}"
          project: "{{ project }}"
          key: "{{ ids.key or key }}"
          url: "{{ web_url ~ '/' ~ workspace ~ '/browse/' ~ ids.key ~ '/' if ids.key else none }}"
          parent: {}
          archived_at: "{{ today }}"
    result: "{{ shown.value or hidden }}"

  # The `id`, `project` and `key` of the item that is `named` (by `_key`), if a logged call archived it.
  _archived_by_us:
    input: [named]
    steps:
      calls: {changes: true}
      updates:
        each: "{{ calls | pluck('writes') | flatten }}"
        when: item.method == 'v1.workspaces.projects.workItems.update' and item.sent.archived_at | default
        let:
          id: "{{ item.ids.workItem }}"
          project: "{{ item.ids.project }}"
          key: "{{ item.names[item.ids.workItem] | default('') }}"
    result: "{{ updates | where('id' if named.id else 'key', '==', named.id or named.key or '?') | first }}"

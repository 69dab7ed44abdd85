# An agent's own SQL, and what people have done lately.
routines:
  # The answer to one SELECT over the public tables. `details` is a condition on `items`, and chooses whose
  # comments, history, relations and links are read. `fresh` has the relations read again, as a write needs.
  # `notes` point out projects out of reach, quoted names that are nearly right, and lists that may have changed unseen.
  select:
    sealed: true
    input: {sql: string, project?: project, details?: string, limit?: integer, fresh?: boolean}
    steps:
      text: {let: "{{ sql }} {{ details }}"}
      me: {when: "text | matches('(?i)(?:^|[^a-z_])me[^a-z_(]*[(]')", use: _my_name}
      scope: {use: _scope, args: {project: "{{ project }}"}}
      projects: {let: "{{ scope.ids }}"}
      chosen:
        when: details
        query: "{{ 'SELECT key FROM items WHERE (' ~ details | trim | trim(';') ~ '\n)' }}"
        args: {projects: "{{ projects }}"}
        functions: {me: "{{ me }}"}
        catch: [refused]
      wrong: {when: chosen.error, fail: "details must be a condition on items. {{ chosen.error }}"}
      rows:
        query: "{{ sql }}"
        args:
          projects: "{{ projects }}"
          details: "{{ chosen.value | pluck('key') }}"
          fresh_relations: "{{ fresh }}"
        functions: {me: "{{ me }}"}
        limit: "{{ limit }}"
      # Text that is compared with something, or is in a list.
      quoted:
        let: >-
          {{ text | matches("(?i)(?:=|<>|[(,]|is|not)[[:space:]]*'((?:[^']|'')+)'|'[^']*'") | flatten | select }}
      # The lists that the statement compared its names with have just been read.
      near:
        when: quoted and rows is defined
        query: "{% include '_near_names.sql.j2' %}"
        args: {projects: "{{ projects }}", quoted: "{{ quoted | unique }}", text: "{{ text }}"}
        held: true
      notes: {each: "{{ near }}", let: "No {{ item.kind }} is named '{{ item.wanted }}'. Closest: '{{ item.name }}'."}
      # What quoted text starts with, so that both 'ACME' and 'ACME-130' name a project.
      starts: {let: "{{ text | upper | matches(\"'([^'-]*)[^']*'\") | flatten }}"}
      unread:
        each: "{{ scope.left_out | where('identifier', 'in', starts) }}"
        let: >-
          {{ item.identifier }} is {{ 'archived' if item.archived_at else 'not joined' }}, so no table has its rows.
      # These two are logged without a change to the item, so nothing says when to read its history again.
      unsure:
        when: rows.ages._history | default(0) > 300
        let: History that was read earlier may lack a module joined since, or a relation made from the other item.
      old_relations:
        when: "'_relations' in rows.recalled"
        let: Relations that were read in the last five minutes may lack one that was made from the other item since.
      by_item: {let: "{{ rows.gaps | where('table', 'in', ['_comments', '_history', '_relations', '_links']) }}"}
      incomplete:
        let:
          - "{{ (scope.incomplete + chosen.value.incomplete + rows.incomplete) | unique }}"
          - ["{{ 'Choose fewer items with details, or call again to read on.' if by_item }}"]
    result:
      rows: "{{ rows }}"
      columns: "{{ rows.columns }}"
      total: "{{ rows.total }}"
      notes: "{{ (unread or []) + (notes or []) + [unsure, old_relations] }}"
      incomplete: "{{ incomplete | flatten }}"
    gaps: "{{ incomplete | flatten | join(' ') }}"

  # The key's user, as the tables name them.
  _my_name:
    steps:
      me: {use: me}
      rows: {query: SELECT person FROM _people WHERE id = :me, args: {me: "{{ me.id }}", projects: []}}
    result: "{{ rows[0].person if rows else me.display_name }}"

  # What was changed or said since a day or a time, oldest first within each item. `person` and `mentioned` are ids.
  _activity:
    input: [since, project?, person?, mentioned?]
    steps:
      scope: {use: _scope, args: {project: "{{ project }}"}}
      args: {let: "{{ input | merge(projects=scope.ids) }}"}
      # Every change and comment moves its item's updated_at. Plane writes times in the zone of the key's user.
      changed:
        query: >-
          SELECT key FROM _items
          WHERE iif(length(:since) > 10, datetime(updated_at) >= datetime(:since), updated_at >= :since)
        args: "{{ args }}"
      events:
        query: "{% include '_activity.sql.j2' %}"
        args: "{{ args | merge(details=changed | pluck('key')) }}"
    result: {rows: "{{ events }}", incomplete: "{{ scope.incomplete + events.incomplete }}"}

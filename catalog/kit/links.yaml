# Web links and relations.
routines:
  # Adds a web link. False if the item had it already.
  link:
    sealed: true
    input: {issue: _row, url: string, title?: string}
    steps:
      posted:
        call: v1.workspaces.projects.workItems.links.create
        args: {data: {url: "{{ url }}", title: "{{ title }}"}}
        catch: [400]
        note: linked {{ issue.key }} to {{ url }}
      rejected: {when: posted.error and 'already exists' not in posted.details | json, fail: "{{ posted.error }}"}
    result: "{{ posted.error is undefined }}"

  # Relates an item to those of the keys `to`. Gives the `key` and `title` of each, and whether the relation `is_new`.
  relate:
    sealed: true
    input: {issue: _row, relation: string, to: names}
    steps:
      others: {each: "{{ to }}", use: issue, args: {key: "{{ item }}"}}
      known: {use: _relations}
      itself: {when: "issue.id in others | pluck('id')", fail: "{{ issue.key }} cannot be related to itself."}
      # Plane keeps one relation per pair, ignores a second, and its API cannot remove one.
      other_type:
        each: "{{ known | where('type', '!=', relation) | where('issue_id', 'in', others | pluck('id')) }}"
        fail: >-
          {{ issue.key }} already has the relation {{ item.type }} to
          {{ item.issue_id | named(others | index('id', 'key')) }}. Remove that in Plane first.
      new: {let: "{{ others | unique(attribute='id') | where('id', 'not in', known | pluck('issue_id')) }}"}
      ring: {when: "new and relation in ['blocking', 'blocked_by']", use: _check_ring, args: {others: "{{ new }}"}}
      posted:
        when: new
        call: v1.workspaces.projects.workItems.relations.create
        args: {data: {relation_type: "{{ relation }}", issues: "{{ new | pluck('id') }}"}}
        catch: [unknown_outcome]
      # Plane's answer gives `blocking` as `blocked_by`, so only the list tells what was stored.
      after: {when: posted, use: _relations, catch: true}
      made:
        let: "{{ new | where('id', 'in', (after.value or []) | where('type', '==', relation) | pluck('issue_id')) }}"
        note: >-
          {{ 'sent the request' if after.error
             else [issue.key, relation, result | join(', ', attribute='key')] | join(' ') if result }}
      unconfirmed:
        when: made | length < new | length
        fail: >-
          {% if after.error -%}
          The relation could not be read back. {{ after.error }}
          {%- else -%}
          Plane has no such relation to {{ new | reject('in', made) | join(', ', attribute='key') }} after the request.
          {%- endif %} {{ posted.error }}
      rows:
        each: "{{ others | unique(attribute='id') }}"
        let: {key: "{{ item.key }}", title: "{{ item.name }}", is_new: "{{ item.id in new | pluck('id') }}"}
    result: "{{ rows }}"

  # Refuses a `relation` to `others` if a chain of that relation leads from one of them back to the item.
  _check_ring:
    input: [issue, relation, others]
    steps:
      levels:
        each: "{{ range(100) }}"
        until: not result.next or issue.id in result.seen
        steps:
          start: {each: "{{ others }}", let: {issue_id: "{{ item.id }}", project_id: "{{ item.project.id }}"}}
          lists:
            each: "{{ previous.next or start }}"
            use: _relations
            args: {issue: {id: "{{ item.issue_id }}", project: "{{ item.project_id or project.id }}"}}
            catch: [not_found, forbidden, refused]
          seen: {let: "{{ previous.seen or others | pluck('id') }}"}
          next:
            let: >-
              {{ lists | pluck('value') | flatten | where('type', '==', relation) | where('issue_id', 'not in', seen)
                 | unique(attribute='issue_id') }}
        result: {next: "{{ next }}", seen: "{{ seen + next | pluck('issue_id') }}"}
      ring:
        when: issue.id in (levels | last).seen
        fail: >-
          That would make a ring, in which no item could start:
          {{ 'one of ' if others | length > 1 }}{{ others | join(', ', attribute='key') }}
          {{ 'blocks' if relation == 'blocking' else 'is blocked by' }} {{ issue.key }} already, through
          {{ (levels | length - 1) | plural('other item') }}.

  # An item's relations, each as {type, project_id, issue_id}. Paid editions list bare ids, with no project.
  _relations:
    input: [issue]
    steps:
      lists: {call: v1.workspaces.projects.workItems.relations.list}
      by_type:
        each: "{{ lists | list }}"
        as: type
        steps:
          rows:
            each: "{{ lists[type] }}"
            let: "{{ ({'project_id': none, 'issue_id': item} if item is string else item) | merge(type=type) }}"
    result: "{{ by_type | pluck('rows') | flatten }}"

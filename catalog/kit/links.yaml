# Web links and relations.
routines:
  # Adds a link. False if the item had it already.
  _link:
    input: [issue, url, title?]
    steps:
      posted:
        call: v1.workspaces.projects.workItems.links.create
        args: {data: {url: "{{ input.url }}", title: "{{ input.title }}"}}
        catch: [400]
        note: "linked {{ input.issue.key }} to {{ input.url }}"
      rejected: {when: posted.error and 'already exists' not in posted.error, fail: "{{ posted.error }}"}
    result: "{{ posted.error is undefined }}"

  # An item's relations, each as {type, project_id, issue_id}. Paid editions list bare ids, and then the project is null.
  _relations:
    input: [issue]
    steps:
      lists: {call: v1.workspaces.projects.workItems.relations.list}
      typed: {each: "{{ lists | list }}", use: _relations_of_type, args: {type: "{{ item }}", others: "{{ lists[item] }}"}}
    result: "{{ typed | flatten }}"

  _relations_of_type:
    input: [type, others]
    steps:
      rows:
        each: "{{ input.others }}"
        let: "{{ ({'project_id': none, 'issue_id': item} if item is string else item) | merge(type=input.type) }}"
    result: "{{ rows }}"

  # Relates an item to those of the keys `to`. Gives all that were `found`, and the ids of the `new` ones.
  _relate:
    input: [issue, relation, to]
    steps:
      named: {each: "{{ input.to }}", use: issue, args: {key: "{{ item }}"}}
      found: {let: "{{ named | unique(attribute='id') }}"}
      known: {use: _relations, args: "{{ input }}"}
      itself: {when: "input.issue.id in found | pluck('id')", fail: "{{ input.issue.key }} cannot be related to itself."}
      # Plane keeps one relation per pair, ignores a second, and its API cannot remove one.
      other_type:
        each: "{{ known | where('type', '!=', input.relation) | where('issue_id', 'in', found | pluck('id')) }}"
        fail: >-
          {{ input.issue.key }} already has the relation {{ item.type }} to {{ (found | index('id'))[item.issue_id].key }}.
          Remove that in Plane first.
      new: {let: "{{ found | where('id', 'not in', known | pluck('issue_id')) }}"}
      posted:
        when: new
        call: v1.workspaces.projects.workItems.relations.create
        args: {data: {relation_type: "{{ input.relation }}", issues: "{{ new | pluck('id') }}"}}
        catch: [unknown_outcome]
      # Plane's answer gives `blocking` as `blocked_by`, so only the list tells what was stored.
      after: {when: new, use: _relations, args: "{{ input }}", catch: true}
      stored: {let: "{{ (after.value or []) | where('type', '==', input.relation) | pluck('issue_id') }}"}
      made:
        let: "{{ new | where('id', 'in', stored) | pluck('key') }}"
        note: "{{ 'sent the request' if after.error else [input.issue.key, input.relation, result | join(', ')] | join(' ') if result }}"
      unchecked: {when: after.error, fail: "The relation could not be read back. {{ after.error }} {{ posted.error }}"}
      missed: {let: "{{ new | pluck('key') | reject('in', made) }}"}
      ignored: {when: missed, fail: "Plane has no such relation to {{ missed | join(', ') }} after the request. {{ posted.error }}"}
    result: {found: "{{ found }}", new: "{{ new | pluck('id') }}"}

# Requests in intake. The routes for items do not see one until it is accepted.
lookups:
  _intake_request:
    input: [projects]
    use: _intake_requests
    match: [row.key, row.title]
    show: "{{ row.key }} {{ row.title | cut(40) }}"

routines:
  # The requests of some projects, oldest first.
  _intake_requests:
    input: [projects]
    steps:
      lists:
        each: "{{ projects }}"
        call: v1.workspaces.projects.intakes.iterate
        args:
          project: "{{ item }}"
          params: {fields: [id, issue, issue_detail, status, snoozed_till, duplicate_to, project, created_at]}
      listed: {let: "{{ lists | flatten }}"}
      due: {use: _ended_snoozes}
      rows:
        each: "{{ listed | order('created_at') }}"
        let:
          id: "{{ item.issue }}"
          key: "{{ item.project | named(projects | index('id', 'identifier')) }}-{{ item.issue_detail.sequence_id }}"
          title: "{{ item.issue_detail.name }}"
          priority: "{{ item.issue_detail.priority }}"
          html: "{{ item.issue_detail.description_html }}"
          project: "{{ item.project }}"
          created_at: "{{ item.created_at }}"
          snoozed_till: "{{ item.snoozed_till if item.status == 0 }}"
          code: "{{ item.status }}"
          is_due: false
          duplicate_of: "{{ item.duplicate_to }}"
          detail: "{{ item.issue_detail }}"
          status: "{{ {-2: 'pending', -1: 'declined', 0: 'pending', 1: 'accepted', 2: 'a duplicate'}[item.status] }}"
    result: "{{ due + rows }}"

  # One request by key, link, id or title.
  _intake_request:
    input: [key]
    steps:
      given: {use: _key, args: {text: "{{ key }}"}}
      one:
        when: given.identifier or given.project
        use: project
        args: {name: "{{ given.identifier or given.project }}"}
      all: {when: not one, use: _my_projects}
      found:
        resolve: _intake_request
        name: "{{ given.key or given.id or key }}"
        args: {projects: "{{ [one] if one else all | selectattr('intake_view') }}"}
        catch: [no_match]
      missing:
        when: found.error
        fail: >-
          {{ 'Intake is switched off in ' ~ one.identifier ~ '.' if one and not one.intake_view else found.error }}
    result: "{{ found.value }}"

  # Plane's API hides a request once its snooze has ended. These are the ones of `projects` that a logged call
  # snoozed and that are not `listed`. The log has little more than their keys.
  _ended_snoozes:
    input: [projects, listed]
    steps:
      calls: {changes: true}
      writes:
        let: "{{ calls | pluck('writes') | flatten | where('method', '==', 'v1.workspaces.projects.intakes.update') }}"
      due:
        each: "{{ writes | unique(attribute='ids.intake') | where('ids.project', 'in', projects | pluck('id')) }}"
        when: >-
          item.stored.snoozed_till | default < now
          and item.ids.intake not in listed | pluck('issue')
        let:
          id: "{{ item.ids.intake }}"
          key: "{{ item.names[item.ids.intake] | default(item.ids.intake) }}"
          title: (hidden by Plane since its snooze ended)
          priority: none
          html: ""
          project: "{{ item.ids.project }}"
          snoozed_till: "{{ item.stored.snoozed_till }}"
          code: 0
          is_due: true
          duplicate_of: null
          detail: null
          status: pending
    result: "{{ due }}"

  # A request as `issue` gives an item, with its `intake` status in words.
  _request_as_issue:
    input: [request]
    steps:
      project: {use: project, args: {name: "{{ request.project }}"}}
    result: >-
      {{ request.detail | merge(
           key=request.key, project=project, parent={}, estimate_point=none,
           url='%s/%s/projects/%s/intake?inboxIssueId=%s' | format(web_url, workspace, project.id, request.id),
           intake='snoozed until ' ~ request.snoozed_till | date if request.snoozed_till else request.status) }}

  # What a `decision` comes to: the `data` to send, and the `status` in words.
  _decision:
    input: {decision: string, until?: date, of?: key}
    steps:
      unclear:
        when: (decision == 'snooze') != (until is defined) or (decision == 'duplicate') != (input.of is defined)
        fail: snooze needs until, and duplicate needs of. The other decisions take neither.
      # The user's day is at most one from the day in UTC, so a later date needs no request.
      day: {when: until <= today | shift(days=1), use: local_date}
      past: {when: until <= day, fail: "until must be after today, which is {{ day }}."}
    result:
      data:
        status: "{{ {'accept': 1, 'decline': -1, 'snooze': 0, 'duplicate': 2}[decision] }}"
        snoozed_till: "{{ until }}"
        duplicate_to: "{{ of.id }}"
      status: >-
        {{ 'snoozed until ' ~ until if until else 'a duplicate of ' ~ of.key if of
           else 'accepted' if decision == 'accept' else 'declined' }}

  # Applies what `_decision` gave to a request, and says whether that changed it.
  _triage:
    input: [request, wanted, decision]
    steps:
      in_project:
        when: request.status == 'accepted' and decision != 'accept'
        fail: It was accepted already, and is an ordinary item now. Cancel it instead.
      old:
        let:
          status: "{{ request.code }}"
          snoozed_till: "{{ request.snoozed_till | date or none }}"
          duplicate_to: "{{ request.duplicate_of }}"
      # A snooze that stayed would hide the request when it ends.
      data: {let: "{{ {'snoozed_till': none, 'duplicate_to': none} | merge(wanted.data) | unlike(old) }}"}
      sent:
        when: data
        call: v1.workspaces.projects.intakes.update
        args: {project: "{{ request.project }}", intake: "{{ request }}", data: "{{ data }}"}
        before: "{{ old | merge(snoozed_till=request.snoozed_till) }}"
        catch: [unstored, forbidden, invalid]
      # The paid editions may take a status only at a route of its own.
      plane: {when: sent.error, use: _edition}
      again:
        when: plane.edition == 'paid'
        call: v1.workspaces.projects.intakes.updateStatus
        args:
          project: "{{ request.project }}"
          intake: "{{ request }}"
          data: "{{ data }}"
        catch: [unstored, forbidden, invalid, not_plane]
      # Plane silently ignores anyone but an admin.
      ignored:
        when: sent.error and (not again or again.error)
        fail: >-
          It is still {{ request.status }}: only an admin of the project may
          {{ 'triage' if decision == 'duplicate' else decision }} it. {{ sent.error if sent.kind == 'invalid' }}
    result: "{{ sent is defined }}"

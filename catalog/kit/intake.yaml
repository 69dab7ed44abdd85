# Requests in intake.
lookups:
  _intake_request:
    input: [projects]
    use: _intake_requests
    args: "{{ input }}"
    match: [row.key, row.title]
    show: "{{ row.key }} {{ row.title | cut(40) }}"

routines:
  # The intake requests of some projects, oldest first.
  _intake_requests:
    input: [projects]
    steps:
      identifiers: {let: "{{ input.projects | index('id', 'identifier') }}"}
      lists:
        each: "{{ input.projects }}"
        call: v1.workspaces.projects.intakes.iterate
        args: {project: "{{ item.id }}", params: {fields: [id, issue, issue_detail, status, snoozed_till, project, created_at]}}
      rows:
        each: "{{ lists | flatten | order('created_at') }}"
        let:
          id: "{{ item.issue }}"
          key: "{{ identifiers[item.project] }}-{{ item.issue_detail.sequence_id }}"
          title: "{{ item.issue_detail.name }}"
          priority: "{{ item.issue_detail.priority }}"
          html: "{{ item.issue_detail.description_html }}"
          project: "{{ item.project }}"
          created_at: "{{ item.created_at }}"
          snoozed_till: "{{ item.snoozed_till if item.status == 0 }}"
          status: "{{ {-2: 'pending', -1: 'declined', 0: 'pending', 1: 'accepted', 2: 'a duplicate'}[item.status] }}"
    result: "{{ rows }}"

  # A request on one line, with the start of its text.
  _intake_line:
    input: [request, text]
    steps:
      start: {let: "{{ input.text | cut(150) }}"}
      parts:
        let:
          - "{{ input.request.key }}"
          - "{{ input.request.created_at | date }}"
          - "{{ 'snoozed until ' ~ input.request.snoozed_till | date if input.request.snoozed_till }}"
          - "{{ input.request.priority if input.request.priority != 'none' }}"
          - "{{ input.request.title }}"
          - "{{ start ~ ('…' if start != input.text) if start }}"
    result: "{{ parts | join(' | ') }}"

  # One request by key, link or title. The routes for items do not see it until it is accepted.
  _intake_request:
    input: [key]
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      one: {when: given and (given.key or given.project), use: project, args: {name: "{{ given.identifier if given.key else given.project }}"}}
      all: {when: not one, use: _my_projects}
      found:
        resolve: _intake_request
        name: "{{ given.key or given.id or input.key }}"
        args: {projects: "{{ [one] if one else all | selectattr('intake_view') }}"}
        catch: [no_match]
      switched_off: {when: found.error and one and not one.intake_view, fail: "Intake is switched off in {{ one.identifier }}."}
      missing: {when: found.error, fail: "{{ found.error }}"}
    result: "{{ found.value }}"

  # Accepts or declines one request, and says which. Plane silently ignores anyone but an admin.
  _triage:
    input: [request, decision]
    steps:
      request: {let: "{{ input.request }}"}
      wanted: {let: "{{ 'accepted' if input.decision == 'accept' else 'declined' }}"}
      in_project:
        when: request.status == 'accepted' and wanted != 'accepted'
        fail: It was accepted already, and is an ordinary item now. Cancel it instead.
      sent:
        when: request.status != wanted
        call: v1.workspaces.projects.intakes.update
        args: {project: "{{ request.project }}", intake: "{{ request.id }}", data: {status: "{{ 1 if wanted == 'accepted' else -1 }}"}}
        catch: [unstored, forbidden, invalid]
      ignored:
        when: sent.error
        fail: >-
          It is still {{ request.status }}: only an admin of the project may {{ input.decision }} it.
          {{ sent.error if sent.kind == 'invalid' }}
    result: "{{ wanted if sent else 'was ' ~ wanted ~ ' already' }}"

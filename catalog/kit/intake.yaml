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
          params: {fields: [id, issue, issue_detail, status, snoozed_till, project, created_at]}
      rows:
        each: "{{ lists | flatten | order('created_at') }}"
        let:
          id: "{{ item.issue }}"
          key: "{{ item.project | named(projects | index('id', 'identifier')) }}-{{ item.issue_detail.sequence_id }}"
          title: "{{ item.issue_detail.name }}"
          priority: "{{ item.issue_detail.priority }}"
          html: "{{ item.issue_detail.description_html }}"
          project: "{{ item.project }}"
          created_at: "{{ item.created_at }}"
          snoozed_till: "{{ item.snoozed_till if item.status == 0 }}"
          status: "{{ {-2: 'pending', -1: 'declined', 0: 'pending', 1: 'accepted', 2: 'a duplicate'}[item.status] }}"
    result: "{{ rows }}"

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

  # Gives a request the `status` accepted or declined, and says whether that changed it.
  _triage:
    input: [request, status]
    steps:
      in_project:
        when: request.status == 'accepted' and status != 'accepted'
        fail: It was accepted already, and is an ordinary item now. Cancel it instead.
      sent:
        when: request.status != status
        call: v1.workspaces.projects.intakes.update
        args:
          project: "{{ request.project }}"
          intake: "{{ request }}"
          data: {status: "{{ 1 if status == 'accepted' else -1 }}"}
        catch: [unstored, forbidden, invalid]
      # The paid editions may take a status only at a route of its own.
      plane: {when: sent.error, use: _edition}
      again:
        when: plane.edition == 'paid'
        call: v1.workspaces.projects.intakes.updateStatus
        args:
          project: "{{ request.project }}"
          intake: "{{ request }}"
          data: {status: "{{ 1 if status == 'accepted' else -1 }}"}
        catch: [unstored, forbidden, invalid, not_plane]
      # Plane silently ignores anyone but an admin.
      ignored:
        when: sent.error and (not again or again.error)
        fail: >-
          It is still {{ request.status }}: only an admin of the project may
          {{ 'accept' if status == 'accepted' else 'decline' }} it. {{ sent.error if sent.kind == 'invalid' }}
    result: "{{ sent is defined }}"

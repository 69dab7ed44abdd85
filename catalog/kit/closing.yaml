# Closing a cycle.
routines:
  # Ends the cycle of that `name`, and moves its unfinished items `to` another.
  _close_cycle:
    input: [project, name?, to?]
    steps:
      cycles: {rows: cycle}
      named: {resolve: cycle, name: "{{ name or 'current' }}", catch: [no_match]}
      latest: {let: "{{ cycles | where('end_date', '<', now) | order('-end_date') | first }}"}
      unknown:
        when: not named.value
        fail: >-
          {{ name and named.error or 'No cycle of ' ~ project.identifier ~ ' is running. Send cycle.' }}
          {{ 'The last to end was ' ~ cycles.names[latest.id] ~ '.' if latest and not name }}
      cycle: {call: v1.workspaces.projects.cycles.retrieve, args: {cycle: "{{ named.value }}"}}
      title: {let: "{{ cycles.names[cycle.id] }}"}
      not_begun:
        when: not cycle.end_date or cycle.start_date | time > now
        fail: The cycle {{ title }} has not begun, so it cannot be closed.
      closed:
        # A second transfer would overwrite the counts that the first one kept.
        when: cycle.end_date < now and cycle.progress_snapshot
        let:
          said: "{{ title }} was closed already"
          changed: false
          total: "{{ cycle.progress_snapshot.total_issues }}"
          done: "{{ cycle.progress_snapshot.completed_issues }}"
          cancelled: "{{ cycle.progress_snapshot.cancelled_issues }}"
          to: null
          moved: []
          notes: []
        else: {use: _end_and_transfer, args: {to: "{{ to }}"}}
    result: "{{ {'cycle': title} | merge(closed) }}"

  _end_and_transfer:
    input: [project, cycles, cycle, title, to?]
    steps:
      inside:
        call: v1.workspaces.projects.cycles.workItems.iterate
        args: {params: {fields: [id, sequence_id, state], expand: [state], order_by: sequence_id}}
      keys:
        each: "{{ inside | where('state.group', 'in', ['backlog', 'unstarted', 'started']) }}"
        let: "{{ project.identifier }}-{{ item.sequence_id }}"
      later: {let: "{{ cycles | where('start_date', '>', cycle.start_date) | where('end_date', '>', now) }}"}
      target: {when: to, resolve: cycle, name: "{{ to }}", else: {let: "{{ later | order('start_date') | first }}"}}
      no_next:
        when: keys and target is undefined
        fail: >-
          No cycle follows {{ title }}, which has {{ keys | length | plural('unfinished item') }}. Add one with
          plane_save_project, or send to: a cycle, or none to leave them where they are.
      unfit:
        when: target and (target.id == cycle.id or target.end_date < now)
        fail: Items can move only to another cycle that has not ended, and {{ cycles.names[target.id] }} is not one.
      running: {let: "{{ cycle.end_date >= now }}"}
      moved: {let: "{{ keys if target else [] }}"}
      asked:
        when: running or moved
        confirm: >-
          This would {{ 'end ' ~ title ~ ' now' if running else 'close ' ~ title }}, for good, and move
          {{ moved | length | plural('unfinished item') }}{{ ' to ' ~ cycles.names[target.id] if moved }}.
      changed: {let: "{{ running or moved | length > 0 }}"}
      owner: {when: running, use: _kept_owner}
      # Plane transfers only from a cycle that has ended. It keeps a time as it is only if start_date is left out.
      ended:
        when: running
        call: v1.workspaces.projects.cycles.update
        args: {data: {end_date: "{{ now | shift(minutes=-1) }}", owned_by: "{{ owner }}"}}
        note: "ended {{ title }} (to go on, send that as cycle)"
      transferred:
        when: moved
        call: v1.workspaces.projects.cycles.transfer
        args: {data: {new_cycle_id: "{{ target.id }}"}}
    result:
      said: "{{ 'Closed ' ~ title if changed else title ~ ' ended on ' ~ cycle.end_date | date(project.timezone) }}"
      changed: "{{ changed }}"
      total: "{{ inside | length }}"
      done: "{{ inside | where('state.group', '==', 'completed') | length }}"
      cancelled: "{{ inside | where('state.group', '==', 'cancelled') | length }}"
      to: "{{ cycles.names[target.id] if moved else none }}"
      moved: "{{ moved }}"
      notes:
        - >-
          {{ cycles.names[target.id] ~ ' starts on ' ~ target.start_date | date(project.timezone)
             ~ '. To start it now, change its start_date with plane_save_project.'
             if moved and target.start_date > now }}
        - "{{ 'It still has ' ~ keys | length | plural('unfinished item') ~ '.' if keys and not changed }}"

  # The owner to repeat in an update of a cycle. Without one, Plane before 1.5 makes the caller the owner.
  # Absent if the owner has left the project, since later versions refuse that, and keep the owner unasked.
  _kept_owner:
    input: [project, cycle]
    steps:
      members: {rows: member, args: {project: "{{ project }}"}}
    result: "{{ cycle.owned_by if cycle.owned_by in members | pluck('id') }}"

# Updating items.
routines:
  # Gives an update's inputs back, unless they ask for nothing or contradict each other.
  _checked_change:
    input: [key, title?, description?, format?, state?, priority?, assignees?, labels?, start_date?, target_date?, parent?,
            cycle?, module?, add_labels?, remove_labels?, add_assignees?, remove_assignees?, comment?, link?, clear?]
    steps:
      asked: {let: "{{ input | list | reject('in', ['key', 'format']) }}"}
      empty: {when: not asked, fail: There is nothing to change. Send at least one field.}
      both:
        each: [[labels, add_labels], [labels, remove_labels], [assignees, add_assignees], [assignees, remove_assignees]]
        when: item[0] in asked and item[1] in asked
        fail: "{{ item[0] }} replaces the whole list, so it cannot go with {{ item[1] }}. Send one of them."
      set_and_cleared: {each: "{{ input.clear }}", when: "input[item]", fail: "{{ item }} is both set and cleared. Send one of the two."}
      dates: {use: _dates_in_order, args: "{{ input }}"}
    result: "{{ input }}"

  # The ids of `old`, with the rows of `add` and without those of `remove`. Absent if there are neither.
  _edited_list:
    input: [what, old, add, remove]
    steps:
      add: {let: "{{ input.add | pluck('id') }}"}
      remove: {let: "{{ input.remove | pluck('id') }}"}
      both: {when: "add | select('in', remove)", fail: "The same {{ input.what }} is both added and removed. Send it in one of the two."}
    result: "{{ (input.old + add) | unique | reject('in', remove) if add or remove }}"

  # The `labels` and `assignees` of an item after a change's add_… and remove_… inputs.
  _edited_lists:
    input: [issue, change]
    steps:
      here: {let: {project: "{{ input.issue.project.id }}"}}
      add_labels: {resolve: label, name: "{{ input.change.add_labels }}", args: "{{ here }}"}
      remove_labels: {resolve: label, name: "{{ input.change.remove_labels }}", args: "{{ here }}"}
      add_people: {resolve: member, name: "{{ input.change.add_assignees }}", args: "{{ here }}"}
      remove_people: {resolve: member, name: "{{ input.change.remove_assignees }}", args: "{{ here }}"}
      labels:
        when: add_labels or remove_labels
        use: _edited_list
        args: {what: label, old: "{{ input.issue.labels }}", add: "{{ add_labels }}", remove: "{{ remove_labels }}"}
      people:
        when: add_people or remove_people
        use: _edited_list
        args: {what: person, old: "{{ input.issue.assignees }}", add: "{{ add_people }}", remove: "{{ remove_people }}"}
    result: {labels: "{{ labels }}", assignees: "{{ people }}"}

  # Refuses a parent that is the item itself, or below it. Plane would accept both.
  _no_loop:
    input: [issue, parent]
    steps:
      near: {let: "{{ input.issue.id in [input.parent.id, input.parent.parent.id | default] }}"}
      ancestors:
        when: input.parent.parent and not near
        each: "{{ range(40) }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ (previous.value or input.parent).parent.project_id }}"
          workItem: "{{ (previous.value or input.parent).parent.id }}"
          params: {fields: [id, parent], expand: [parent]}
        catch: [not_found, forbidden]
        until: not result.value.parent or result.value.parent.id == input.issue.id
      loop:
        when: near or (ancestors | last).value.parent
        fail: "{{ input.parent.key }} cannot be the parent of {{ input.issue.key }}: an item would be its own ancestor."

  # What `_apply_update` and `_join_all` need. `change` comes from `_checked_change`.
  _plan_update:
    input: [issue, change]
    steps:
      issue: {let: "{{ input.issue }}"}
      clear: {let: "{{ input.change.clear }}"}
      # A parent that the project allow-list hides expands to null, and only its bare id shows that there is one.
      bare:
        when: issue.parent is none and (input.change.parent or 'parent' in clear)
        call: v1.workspaces.projects.workItems.retrieve
        args: {project: "{{ issue.project.id }}", workItem: "{{ issue.id }}", params: {fields: [id, parent]}}
      old: {let: "{{ issue | merge(parent=issue.parent.id if issue.parent else bare.parent or none) }}"}
      fields: {use: _fields, args: {project: "{{ issue.project }}", given: "{{ input.change }}"}}
      lists: {use: _edited_lists, args: "{{ input }}"}
      text: {when: "input.change.description or 'description' in clear", use: _new_description, args: "{{ input.change | merge(input) }}"}
      cleared:
        let:
          start_date: "{{ none if 'start_date' in clear }}"
          target_date: "{{ none if 'target_date' in clear }}"
          parent: "{{ none if 'parent' in clear }}"
      wanted: {let: "{{ fields.data | merge(lists, cleared, description_html=text.html) }}"}
      dates: {when: wanted.start_date or wanted.target_date, use: _dates_in_order, args: "{{ old | merge(wanted) }}"}
      ancestry: {when: fields.parent, use: _no_loop, args: {issue: "{{ issue }}", parent: "{{ fields.parent }}"}}
      # Only what differs is sent, so that sending a change again changes nothing.
      data: {let: "{{ wanted | unlike(old) }}"}
      old_parent: {when: old.parent and data.parent is defined, use: _parent_key, args: "{{ input }}"}
      names:
        use: _field_names
        args:
          project: "{{ issue.project.id }}"
          row: "{{ old }}"
          wanted: "{{ data | list }}"
          parents: "{{ [fields.parent, {'id': old.parent, 'key': old_parent} if old_parent] }}"
      places:
        use: _plan_moves
        args:
          issue: "{{ issue }}"
          cycle: "{{ none if 'cycle' in clear else fields.cycle }}"
          module: "{{ none if 'module' in clear else fields.module }}"
    result: "{{ places | merge(old=old, data=data, names=names | merge(mentions=text.people), notes=text.notes if data.description_html) }}"

  # Writes a planned update, and gives its changes as lines. Its `moves` are left to `_join_all`.
  _apply_update:
    input: [old, data, names, leave_cycle?, leave_modules?]
    steps:
      ids: {let: {project: "{{ input.old.project.id }}", workItem: "{{ input.old.id }}"}}
      sent:
        when: input.data
        call: v1.workspaces.projects.workItems.update
        args: "{{ ids | merge(data=input.data) }}"
        before: "{{ input.old }}"
        catch: [unstored, invalid]
      rejected:
        when: sent.kind == 'invalid'
        fail: "{% from 'fields.j2' import without_ids %}{{ without_ids(sent.error, input.names) }}"
      row: {let: "{{ sent.value or sent.partial }}"}
      changes:
        when: row
        let: "{% from 'fields.j2' import changes %}{{ changes(input.data, input.old, row, input.names) }}"
        note: "{{ input.old.key ~ ' ' ~ result | lines | join(', ') if result }}"
      unstored:
        when: sent.error
        fail: "{% from 'fields.j2' import unstored %}{{ unstored(input.data, row, input.names, sent.error) or sent.error }}"
      left_cycle:
        when: input.leave_cycle
        call: v1.workspaces.projects.cycles.workItems.remove
        args: "{{ ids | merge(cycle=input.leave_cycle.id) }}"
        note: "{{ input.old.key }} taken out of the cycle {{ input.leave_cycle.name }}"
      left_modules:
        each: "{{ input.leave_modules }}"
        call: v1.workspaces.projects.modules.workItems.remove
        args: "{{ ids | merge(module=item.id) }}"
        note: "{{ input.old.key }} taken out of the module {{ item.name }}"
      left:
        let:
          - "{{ 'cycle: ' ~ input.leave_cycle.name ~ ' → (none)' if input.leave_cycle }}"
          - "{{ 'module: ' ~ input.leave_modules | pluck('name') | listed ~ ' → (none)' if input.leave_modules }}"
    result: "{{ changes | lines + left }}"

  # One whole update. Gives {key, changes, notes}.
  update_issue:
    input: plane_update_issue
    steps:
      change: {use: _checked_change, args: "{{ input }}"}
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: _plan_update, args: {issue: "{{ issue }}", change: "{{ change }}"}}
      html: {let: "{{ input.comment | html(format=input.format) }}"}
      # The first failure ends the writes, and the error names those that it left out.
      written: {use: _apply_update, args: "{{ plan }}", catch: true}
      moves: {when: not written.error, use: _join_all, args: {moves: "{{ plan.moves }}"}}
      errors: {let: "{{ [written.error] + moves | pluck('error') }}"}
      linked: {when: input.link and not errors, use: _link, args: {issue: "{{ issue }}", url: "{{ input.link }}"}, catch: true}
      commented: {when: html and not (errors or linked.error), use: comment, args: {issue: "{{ issue }}", html: "{{ html }}"}, catch: true}
      problems:
        let:
          - "{{ errors | join(' ') if errors }}"
          - "{{ 'The link failed. ' ~ linked.error if linked.error }}"
          - "{{ 'The comment failed. ' ~ commented.error if commented.error }}"
      left_out:
        let:
          - "{{ plan.moves | pluck('type') if written.error }}"
          - "{{ 'link' if input.link and not linked }}"
          - "{{ 'comment' if html and not commented }}"
      failed:
        when: problems
        fail: "{{ problems | join(' ') }}{{ ' Not attempted: ' ~ left_out | flatten | join(', ') ~ '.' if left_out | flatten }}"
      added:
        let:
          - "{{ ('link: added ' if linked.value else 'link: already there, ') ~ input.link if linked }}"
          - "{{ 'comment: added' if commented }}"
    result:
      key: "{{ issue.key }}"
      changes: "{{ written.value + moves | pluck('says') + added }}"
      notes: "{{ ([] + plan.notes + input.comment | html_notes(format=input.format)) | unique }}"

  # The items of those keys that share a project with two others. One page of the project saves a request for each.
  _listed_issues:
    input: [keys, change]
    steps:
      keys: {each: "{{ input.keys }}", use: _key, args: {text: "{{ item }}"}, catch: true}
      lists:
        each: [assignees, labels]
        when: input.change[item] is defined or input.change['add_' ~ item] or input.change['remove_' ~ item]
        let: "{{ item }}"
      pages:
        each: "{{ keys | pluck('value') | selectattr('key') | group('identifier') | where('count', '>', 2) }}"
        use: _numbered_issues
        args: {identifier: "{{ item.key }}", numbers: "{{ item.rows | pluck('number') | unique }}", lists: "{{ lists }}"}
        catch: true
    result: "{{ pages | pluck('value') | flatten }}"

  # Those of a project's items with these numbers that few pages reach. `lists` are the costly fields to read too.
  _numbered_issues:
    input: [identifier, numbers, lists]
    steps:
      project: {use: project, args: {name: "{{ input.identifier }}"}}
      params:
        let:
          fields: "{{ ['id', 'sequence_id', 'state', 'priority', 'start_date', 'target_date', 'parent'] + input.lists }}"
          expand: [parent]
          order_by: -sequence_id
      newest: {call: v1.workspaces.projects.workItems.list, args: {project: "{{ project.id }}", params: "{{ params }}"}}
      older: {when: newest.next_page_results, let: "{{ input.numbers | select('lt', newest.results[-1].sequence_id) }}"}
      # How many rows at most lie before the last of the older ones, from each end.
      rows_up: {when: older, let: "{{ older | max }}"}
      rows_down: {when: older, let: "{{ newest.results[0].sequence_id - older | min }}"}
      further:
        when: older and [rows_up, rows_down] | min < newest.results | length * (older | length - 1)
        call: v1.workspaces.projects.workItems.iterate
        args: {project: "{{ project.id }}", params: "{{ params | merge(order_by='sequence_id' if rows_up < rows_down) }}"}
        where: row.sequence_id in older
        until: row.sequence_id >= older | max if rows_up < rows_down else row.sequence_id <= older | min
      issues:
        each: "{{ newest.results | where('sequence_id', 'in', input.numbers) + further }}"
        let: "{{ item | merge(project=project, key=project.identifier ~ '-' ~ item.sequence_id) }}"
    result: "{{ issues }}"

  # `_plan_update` for one key, whose item may be among those `listed`.
  _plan_listed:
    input: [key, listed, change]
    steps:
      given: {use: _key, args: {text: "{{ input.key }}"}}
      known: {when: given.key, let: "{{ input.listed | where('key', '==', given.key) | first }}"}
      fetched: {when: not known, use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: _plan_update, args: {issue: "{{ known or fetched }}", change: "{{ input.change }}"}}
    result: "{{ plan }}"

  # How one key's `plan` ended, given all updates `done` and all `moves`: what was `made`, and any `error`.
  _update_outcome:
    input: [plan, done, moves]
    steps:
      old: {let: "{{ input.plan.value.old }}"}
      written: {let: "{{ input.done | where('item.old.id', '==', old.id) | first if old else input.plan }}"}
      moves: {when: old, let: "{{ input.moves | where('id', '==', old.id) }}"}
      failure: {let: "{{ ([written] + moves) | selectattr('error') | first }}"}
    result:
      key: "{{ old.key or input.plan.item }}"
      made: "{{ (written.value or written.done) + moves | rejectattr('error') | pluck('says') }}"
      error: "{{ failure.error }}"
      kind: "{{ failure.kind }}"

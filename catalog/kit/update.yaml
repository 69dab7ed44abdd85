# Updating items. A plan resolves every name and writes nothing.
# A change is {field, old, new, text}, with names and not ids.
routines:
  # One item. Gives its `key` and `url`, the changes as `fields` and as lines of text, and `notes`.
  update_issue:
    input: plane_update_issue
    steps:
      checked: {use: _check_update, args: {given: "{{ input }}"}}
      issue: {use: issue, args: {key: "{{ input.key }}"}}
      plan: {use: _plan_update, args: {given: "{{ input }}"}}
      html: {let: "{{ comment | html(format=format) }}"}
      written: {use: _apply_update, args: "{{ plan }}"}
      moves:
        use: _make_moves
        args: {moves: "{{ plan.moves }}"}
        label: "{{ plan.moves | join(', ', attribute='type') }}"
      unmoved: {when: moves | pluck('error'), fail: "{{ moves | pluck('error') | join(' ') }}"}
      linked: {when: link, use: link, args: {url: "{{ link }}"}, label: link}
      commented: {when: html, use: comment, label: comment}
      changes:
        let:
          - "{{ written + moves | pluck('change') }}"
          - >-
            {{ {'field': 'link', 'old': none if linked else link, 'new': link,
                'text': ('link: added ' if linked else 'link: already there, ') ~ link} if link }}
          - "{{ {'field': 'comment', 'old': none, 'new': comment, 'text': 'comment: added'} if commented }}"
    result:
      key: "{{ issue.key }}"
      url: "{{ issue.url }}"
      fields: "{{ changes | flatten | pick('field', 'old', 'new') }}"
      changes: "{{ changes | flatten | pluck('text') }}"
      notes: "{{ ([] + plan.notes + comment | html_notes(format=format)) | unique }}"

  # One change to many items, with one request for each cycle or module. Gives a `_batch_report`.
  update_issues:
    input: plane_update_issues
    steps:
      checked: {use: _check_update, args: {given: "{{ input }}"}}
      listed: {use: _listed_issues, args: {given: "{{ input }}"}}
      plans:
        each: "{{ keys }}"
        catch: true
        steps:
          issue: {when: item not in listed, use: issue, args: {key: "{{ item }}"}, else: {let: "{{ listed[item] }}"}}
          plan: {use: _plan_update, args: {given: "{{ input }}"}}
        result: "{{ plan }}"
      written:
        continue: "{{ plans }}"
        # Two keys may name one item, such as its key and its title.
        when: item.issue.id not in plans[:position - 1] | pluck('value.issue.id')
        parallel: true
        as: plan
        steps:
          changes: {use: _apply_update, args: "{{ plan }}"}
      moves: {use: _make_moves, args: {moves: "{{ written | pluck('value.plan.moves') | flatten }}"}}
      outcomes:
        each: "{{ written }}"
        steps:
          own: {when: item.value, let: "{{ moves | where('id', '==', item.value.plan.issue.id) }}"}
          failure: {let: "{{ ([item] + own) | selectattr('error') | first }}"}
        result:
          key: "{{ (item.value or item.partial).plan.issue.key or item.item }}"
          changes: >-
            {{ (item.value.changes | pluck('text') or item.done) + own | rejectattr('error') | pluck('change.text') }}
          error: "{{ failure.error }}"
          kind: "{{ failure.kind }}"
      report: {use: _batch_report}
    result: "{{ report }}"

  # Refuses inputs that ask for nothing, or contradict each other.
  _check_update:
    input: [given]
    steps:
      empty:
        when: not given | list | reject('in', ['key', 'keys', 'format'])
        fail: There is nothing to change. Send at least one field.
      replaced_and_edited:
        each: [[labels, add_labels], [labels, remove_labels], [assignees, add_assignees], [assignees, remove_assignees]]
        when: given[item[0]] is defined and given[item[1]] is defined
        fail: "{{ item[0] }} replaces the whole list, so it cannot go with {{ item[1] }}. Send one of them."
      set_and_cleared:
        each: "{{ given.clear }}"
        when: given[item]
        fail: "{{ item }} is both set and cleared. Send one of the two."
      dates: {use: _check_dates, args: "{{ given }}"}

  # What `_apply_update` and `_make_moves` need, for the fields that are `given`.
  _plan_update:
    input: [issue, given]
    steps:
      # A parent that the project allow-list hides expands to null, and only its bare id shows that there is one.
      bare:
        when: issue.parent is none and (given.parent or 'parent' in given.clear)
        call: v1.workspaces.projects.workItems.retrieve
        args: {params: {fields: [id, parent]}}
      old: {let: "{{ issue | merge(parent=issue.parent.id if issue.parent else bare.parent or none) }}"}
      fields: {use: _fields, args: "{{ given | merge(project=project) }}"}
      text:
        when: given.description | default or 'description' in given.clear
        use: _new_description
        args: {text: "{{ given.description }}", format: "{{ given.format }}"}
      edits:
        let:
          labels: >-
            {{ (issue.labels + fields.add.labels) | unique | reject('in', fields.remove.labels)
               if fields.add.labels or fields.remove.labels }}
          assignees: >-
            {{ (issue.assignees + fields.add.assignees) | unique | reject('in', fields.remove.assignees)
               if fields.add.assignees or fields.remove.assignees }}
          start_date: "{{ none if 'start_date' in given.clear }}"
          target_date: "{{ none if 'target_date' in given.clear }}"
          parent: "{{ none if 'parent' in given.clear }}"
          description_html: "{{ text.html }}"
      # Only what differs is sent, so that sending a change again changes nothing.
      data: {let: "{{ fields.data | merge(edits) | unlike(old) }}"}
      dates: {when: given.start_date or given.target_date, use: _check_dates, args: "{{ old | merge(data) }}"}
      ancestry: {when: fields.parent, use: _check_ancestry, args: {parent: "{{ fields.parent }}"}}
      old_parent: {when: old.parent and data.parent is defined, use: _parent_key}
      names:
        use: _names
        args:
          row: "{{ old }}"
          wanted: "{{ data | list }}"
          parents: "{{ [fields.parent, {'id': old.parent, 'key': old_parent} if old_parent] }}"
      groups:
        use: _plan_moves
        args:
          cycle: "{{ none if 'cycle' in given.clear else fields.cycle }}"
          module: "{{ none if 'module' in given.clear else fields.module }}"
    result: >-
      {{ groups | merge(issue=old, data=data, names=names, people=text.people,
                        notes=text.notes if data.description_html) }}

  # Refuses a parent that is the item itself, or below it. Plane would accept both.
  _check_ancestry:
    input: [issue, parent]
    steps:
      near: {let: "{{ issue.id in [parent.id, parent.parent.id | default] }}"}
      ancestors:
        when: parent.parent and not near
        each: "{{ range(40) }}"
        call: v1.workspaces.projects.workItems.retrieve
        args:
          project: "{{ (previous.value or parent).parent.project_id }}"
          workItem: "{{ (previous.value or parent).parent }}"
          params: {fields: [id, parent], expand: [parent]}
        catch: [not_found, forbidden]
        until: not result.value.parent or result.value.parent.id == issue.id
      circle:
        when: near or (ancestors | last).value.parent
        fail: "{{ parent.key }} cannot be the parent of {{ issue.key }}: an item would be its own ancestor."

  # Writes a planned update, and gives its changes. Its `moves` are left to `_make_moves`.
  _apply_update:
    input: [issue, data, names, people?, leave_cycle?, leave_modules?]
    steps:
      sent:
        when: data
        call: v1.workspaces.projects.workItems.update
        args: {data: "{{ data }}"}
        before: "{{ issue }}"
        catch: [unstored, invalid]
      rejected: {when: sent.kind == 'invalid', fail: "{{ sent.error | named(names) }}"}
      stored:
        when: sent
        use: _stored_changes
        args: {row: "{{ sent.value or sent.partial }}", people: "{{ people }}"}
        note: "{{ issue.key ~ ' ' ~ result.changes | join(', ', attribute='text') if result.changes }}"
      unstored: {when: sent.error, fail: "{{ stored.unstored or sent.error }}"}
      left_cycle:
        when: leave_cycle
        call: v1.workspaces.projects.cycles.workItems.remove
        args: {cycle: "{{ leave_cycle }}"}
        note: "{{ issue.key }} taken out of the cycle {{ leave_cycle.name }}"
      left_modules:
        each: "{{ leave_modules }}"
        call: v1.workspaces.projects.modules.workItems.remove
        args: {module: "{{ item }}"}
        note: "{{ issue.key }} taken out of the module {{ item.name }}"
    result: >-
      {{ [] + stored.changes + [
           {'field': 'cycle', 'old': leave_cycle.name, 'new': none,
            'text': 'cycle: ' ~ leave_cycle.name ~ ' → (none)'} if leave_cycle,
           {'field': 'module', 'old': leave_modules | pluck('name'), 'new': none,
            'text': 'module: ' ~ leave_modules | pluck('name') | listed ~ ' → (none)'} if leave_modules] }}

  # The `changes` from `issue` to `row` in the fields of `data`, and what of that is `unstored`.
  _stored_changes:
    input: [issue, row, data, sent, names, people]
    steps:
      old: {use: _by_name, args: {row: "{{ issue }}"}}
      stored: {use: _by_name}
      changed: {let: "{{ row | pick(*(data | list)) | unlike(issue) | list }}"}
      # Plane drops an assignee who has been deactivated whenever the list is written.
      gone:
        when: data.assignees
        let: "{{ data.assignees | reject('in', row.assignees) | select('in', issue.assignees) }}"
      fields:
        each: "{{ changed | reject('eq', 'description_html') | named({'name': 'title', 'type_id': 'type'}) }}"
        let:
          field: "{{ item }}"
          old: "{{ old.data[item] }}"
          new: "{{ stored.data[item] }}"
          text: >-
            {{ item }}: {{ old.text[item] }} → {{ stored.text[item] }}
            {%- if item == 'assignees' and gone %} (Plane dropped
            {{ gone | named(names, '(a former member)') | sort | listed }}, who can no longer be assigned){% endif %}
      description:
        when: "'description_html' in changed"
        use: _description_change
        args: {old: "{{ issue.description_html }}", new: "{{ row.description_html }}"}
      unstored: {when: sent.error, use: _unstored}
    result: {changes: "{{ fields + [description] }}", unstored: "{{ unstored }}"}

  # The items of some of `keys`, by the key as it was given. Where three or more share a project, a page of
  # the project costs fewer requests than reading each.
  _listed_issues:
    input: [keys, given]
    steps:
      parsed: {each: "{{ keys }}", use: _key, args: {text: "{{ item }}"}, catch: true}
      pages:
        each: "{{ parsed | selectattr('value.key') | group('value.identifier') | where('count', '>', 2) }}"
        use: _numbered_issues
        args: {identifier: "{{ item.key }}", keys: "{{ item.rows }}"}
        catch: true
    result: "{{ pages | pluck('value') | merge }}"

  # Those of a project's items with these parsed `keys` that few pages reach.
  _numbered_issues:
    input: [identifier, keys, given]
    steps:
      project: {use: project, args: {name: "{{ identifier }}"}}
      # The lists cost Plane time on each row, so they are read only if they change.
      params:
        let:
          fields: >-
            {{ ['id', 'sequence_id', 'state', 'priority', 'start_date', 'target_date', 'parent',
                'assignees' if given.assignees is defined or given.add_assignees or given.remove_assignees,
                'type_id' if given.type,
                'labels' if given.labels is defined or given.add_labels or given.remove_labels] }}
          expand: [parent]
          order_by: -sequence_id
      newest: {call: v1.workspaces.projects.workItems.list, args: {params: "{{ params }}"}}
      older:
        when: newest.next_page_results
        let: "{{ keys | pluck('value.number') | unique | select('lt', newest.results[-1].sequence_id) }}"
      # How many rows at most must be read to reach all the older ones, from each end of the project.
      cost: {when: older, let: {up: "{{ older | max }}", down: "{{ newest.results[0].sequence_id - older | min }}"}}
      further:
        when: older and [cost.up, cost.down] | min < newest.results | length * (older | length - 1)
        call: v1.workspaces.projects.workItems.iterate
        args: {params: "{{ params | merge(order_by='sequence_id' if cost.up < cost.down) }}"}
        where: row.sequence_id in older
        until: row.sequence_id >= older | max if cost.up < cost.down else row.sequence_id <= older | min
      rows: {let: "{{ (newest.results + further) | index('sequence_id') }}"}
      found:
        each: "{{ keys }}"
        when: item.value.number in rows
        let: "{{ {item.item: rows[item.value.number] | merge(project=project, key=item.value.key)} }}"
    result: "{{ found | merge }}"

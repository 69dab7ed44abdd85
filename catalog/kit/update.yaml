# Updating items. A plan resolves every name and writes nothing.
# A change is {field, old, new, text}, with names and not ids.
routines:
  # One item. Gives its `key` and `url`, the changes as `fields` and as lines of text, and `notes`.
  update_issue:
    input: plane_update_issue
    steps:
      checked: {use: _check_update, args: {given: "{{ input }}"}}
      issue: {use: _issue_to_update, args: {key: "{{ input.key }}", given: "{{ input }}"}}
      plan: {use: _plan_update, args: {given: "{{ input }}"}}
      draft: {when: comment, use: _draft, args: {change: {text: "{{ comment }}", format: "{{ format }}"}}}
      files: {each: "{{ attach }}", file: "{{ item }}"}
      # Files go first, since only Plane knows whether they are too large.
      attached: {use: _upload}
      written: {use: _apply_update, args: "{{ plan }}"}
      moves:
        use: _make_moves
        args: {moves: "{{ plan.moves }}"}
        label: "{{ plan.moves | join(', ', attribute='type') }}"
      unmoved: {when: moves | pluck('error'), fail: "{{ moves | pluck('error') | join(' ') }}"}
      linked: {when: link, use: link, args: {url: "{{ link }}"}, label: link}
      commented: {when: draft, use: _post_draft, label: comment}
      changes:
        let:
          - "{{ written + moves | pluck('change') }}"
          - >-
            {{ {'field': 'link', 'old': none if linked else link, 'new': link,
                'text': ('link: added ' if linked else 'link: already there, ') ~ link} if link }}
          - "{{ {'field': 'comment', 'old': none, 'new': comment, 'text': 'comment: added'} if commented }}"
          - >-
            {{ {'field': 'attachments', 'old': none, 'new': files | pluck('name'),
                'text': 'attached: ' ~ files | pluck('name') | listed} if files }}
      # An item that was restored by its link has only now a key.
      restored: {when: issue.url is none, use: issue, args: {key: "{{ input.key }}"}, catch: true}
    result:
      key: "{{ (restored.value or issue).key }}"
      url: "{{ (restored.value or issue).url }}"
      fields: "{{ changes | flatten | pick('field', 'old', 'new') }}"
      changes: "{{ changes | flatten | pluck('text') }}"
      notes: "{{ ([] + plan.notes + draft.notes) | unique }}"

  # Refuses inputs that ask for nothing, or contradict each other.
  _check_update:
    input: [given]
    steps:
      empty:
        when: not given | list | reject('in', ['key', 'keys', 'matching', 'expect', 'project', 'format'])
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
          estimate_point: "{{ none if 'estimate' in given.clear }}"
          archived_at: "{{ (issue.archived_at or today if given.archived else none) if given.archived is defined }}"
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
          point: "{{ fields.point }}"
      groups:
        use: _plan_moves
        args:
          cycle: "{{ none if 'cycle' in given.clear else fields.cycle }}"
          module: "{{ none if 'module' in given.clear else fields.module }}"
    result: >-
      {{ groups | merge(issue=old, data=data, names=names, people=text.people, draft=text,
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
    input: [issue, data, names, people?, draft?, leave_cycle?, leave_modules?]
    steps:
      html: {when: draft.images, use: _upload_images}
      first:
        when: data
        call: v1.workspaces.projects.workItems.update
        args: {data: "{{ data | merge(description_html=html) }}"}
        before: "{{ issue }}"
        catch: [unstored, invalid]
      rejection: {when: first.kind == 'invalid', use: _rejection, args: {sent: "{{ first }}"}}
      # An assignee who has been deactivated since would block every change of the list.
      sent:
        when: rejection.people and not rejection.people | reject('in', issue.assignees)
        call: v1.workspaces.projects.workItems.update
        args:
          data: "{{ data | merge(description_html=html, assignees=data.assignees | reject('in', rejection.people)) }}"
        before: "{{ issue }}"
        catch: [unstored, invalid]
        else: {let: "{{ first }}"}
      last_rejection: {when: sent.kind == 'invalid', use: _rejection}
      rejected: {when: last_rejection, fail: "{{ last_rejection.text }}"}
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
        each: "{{ changed | reject('eq', 'description_html') | named(stored.inputs) }}"
        # An archived item cannot be read first, so the day on which it was archived is only a guess.
        when: item != 'archived' or old.text[item] != stored.text[item]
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

# One change to many items.
routines:
  # Gives a `_batch_report` with `notes`, which may be only a `preview`.
  update_issues:
    sealed: true
    input: plane_update_issues
    steps:
      checked: {use: _check_update, args: {given: "{{ input }}"}}
      unclear:
        when: (not keys) == (not matching) or (keys and (expect is defined or input.project))
        fail: Send either keys, or matching, which may have expect and project.
      has_images:
        when: comment and ('' | edit(text=comment, format=format)).files
        fail: A comment on many items cannot upload an image. Use plane_add_comment for that.
      selection: {when: matching, use: _selection, args: {project: "{{ project }}", expect: "{{ expect }}"}}
      chosen: {let: "{{ keys or selection.rows | pluck('key') }}"}
      listed: {use: _listed_issues, args: {keys: "{{ chosen }}", given: "{{ input }}"}}
      plans:
        each: "{{ chosen }}"
        catch: true
        steps:
          issue:
            when: item not in listed
            use: _issue_to_update
            args: {key: "{{ item }}", given: "{{ input }}"}
            else: {let: "{{ listed[item] }}"}
          plan: {use: _plan_update, args: {given: "{{ input }}"}}
          draft: {when: comment, use: _draft, args: {change: {text: "{{ comment }}", format: "{{ format }}"}}}
        result: "{{ plan | merge(html=draft.html, notes=draft.notes or []) }}"
      report:
        when: selection.preview
        use: _preview
        else: {use: _apply_updates}
    result: "{{ report | merge(preview=selection.preview or false) }}"

  # The `rows` that `matching` selects. `preview` says why nothing may be written, unless they are those to `expect`.
  _selection:
    input: [matching, project?, expect?]
    steps:
      found:
        use: select
        args: {sql: "{{ matching }}", project: "{{ project }}", limit: 10000, fresh: "{{ expect is defined }}"}
      no_keys:
        when: "'key' not in found.columns"
        fail: matching must give a column named key, as in SELECT key FROM items WHERE priority = 'urgent'.
      unsure:
        when: found.incomplete
        fail: The selection may be incomplete or old. {{ found.incomplete | join(' ') }} Send project to narrow it.
      keys: {let: "{{ found.rows | pluck('key') | select | map('string') | unique }}"}
      too_many:
        when: keys | length > 500 or found.total > found.rows | length
        fail: matching selects over 500 items, which is the most for one call. Narrow it, or add LIMIT 500.
      outside:
        each: "{{ keys if project }}"
        when: (item | split('-') | first) | fold != project.identifier | fold
        fail: matching gives {{ item | cut(40) }}, which is not the key of an item in {{ project.identifier }}.
      scope: {use: _scope, args: {project: "{{ project }}"}}
      # The items were read for `matching` a moment ago.
      titled:
        query: SELECT key, title FROM items WHERE key IN (SELECT value FROM json_each(:keys))
        args: {keys: "{{ keys }}", projects: "{{ scope.ids }}"}
        held: true
      titles: {let: "{{ titled | index('key', 'title') }}"}
      rows: {each: "{{ keys }}", let: {key: "{{ item }}", title: "{{ titles[item] | default('') }}"}}
      previewed: {remember: "{{ keys | sort or none }}", name: previewed selection}
      why:
        let: >-
          {% if expect is undefined %}This is a preview.
          {%- elif expect != keys | length %}That is not {{ expect | plural('item') }}.
          {%- elif previewed is not none and previewed != keys | sort %}These are not the items of the last preview.
          {%- endif %}
      used: {when: not why, remember: "{{ none }}", name: previewed selection}
    result:
      rows: "{{ rows }}"
      preview: "{{ why if why }}"
      notes: "{{ found.notes }}"

  # The report of a `selection` that is not written.
  _preview:
    input: [selection, plans]
    steps:
      results:
        each: "{{ selection.rows }}"
        # `made` is for a user's `output` that knows of no previews.
        let: >-
          {{ item | merge(status='previewed', changes=[], error=plans[position - 1].error, kind=none,
                          made=['only previewed' if not plans[position - 1].error]) }}
      report: {use: _batch_report}
      advice:
        let: >-
          {{ selection.preview }} Nothing was changed.
          {% if not results %}No item matches.{% elif not results | rejectattr('error') %}It would fail for every item.
          {%- else %}To change {{ results | length | plural('item') }}, send the same with expect
          {{ results | length }}.{% endif %}
    result: "{{ report | merge(notes=selection.notes + [advice], incomplete=[]) }}"

  # Writes the `plans` that have not failed. Moves take one request for each cycle or module.
  _apply_updates:
    input: [plans]
    steps:
      written:
        continue: "{{ plans }}"
        # Two keys may name one item, such as its key and its title.
        when: item.issue.id not in plans[:position - 1] | pluck('value.issue.id')
        parallel: true
        as: plan
        steps:
          changes: {use: _apply_update, args: "{{ plan }}"}
          commented: {when: plan.html, use: _comment_once, args: "{{ plan | merge(changed=changes) }}"}
      moves: {use: _make_moves, args: {moves: "{{ written | pluck('value.plan.moves') | flatten }}"}}
      results:
        each: "{{ written }}"
        steps:
          own: {when: item.value, let: "{{ moves | where('id', '==', item.value.plan.issue.id) }}"}
          failure: {let: "{{ ([item] + own) | selectattr('error') | first }}"}
        result:
          key: "{{ (item.value or item.partial).plan.issue.key or item.item }}"
          changes: >-
            {{ ((item.value or item.partial).changes | default | pluck('text') or (item.done if item.error) or [])
               + own | rejectattr('error') | pluck('change.text') + ['comment: added' if item.value.commented] }}
          error: "{{ failure.error }}"
          kind: "{{ failure.kind }}"
      report: {use: _batch_report}
    result: "{{ report | merge(notes=plans | pluck('value.notes') | flatten | unique) }}"

  # Posts a batch's comment, and says whether it did. If the item has not just `changed`, the batch may have been
  # sent before, so the comment is left out if the key's user made the same one within a day.
  _comment_once:
    input: [issue, html, changed]
    steps:
      earlier:
        when: not changed
        steps:
          me: {use: me}
          comments: {use: _comments}
          same:
            each: "{{ comments | where('actor.id', '==', me.id) | where('created_at', '>', now | shift(days=-1)) }}"
            when: "not {'comment_html': html} | unlike(item)"
            let: true
      posted: {when: not earlier.same, use: comment}
    result: "{{ posted is defined }}"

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
                'labels' if given.labels is defined or given.add_labels or given.remove_labels,
                'type_id' if given.type,
                'estimate_point' if given.estimate or 'estimate' in given.clear,
                'archived_at' if given.archived is defined] }}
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

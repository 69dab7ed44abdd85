# Creating many items. One may name another of the call, by its title, as its parent or as blocking it.
routines:
  # Resolves every name, and then creates. Gives a `_batch_report`, and `notes`.
  create_issues:
    sealed: true
    input: plane_create_issues
    steps:
      titles:
        each: "{{ input['items'] }}"
        let: {number: "{{ position }}", title: "{{ item.title | fold }}"}
      plans:
        each: "{{ input['items'] }}"
        use: _plan_one_of_many
        args: {own: "{{ item }}", number: "{{ position }}", common: "{{ input }}"}
        catch: true
      unplanned: {each: "{{ plans }}", when: item.error, let: {number: "{{ position }}", error: "{{ item.error }}"}}
      refused:
        when: unplanned
        fail: >-
          {% for same in unplanned | group('error') %}{{ 'Item' if same.count == 1 else 'Items' }}
          {{ same.rows | join(', ', attribute='number') }}: {{ same.key }} {% endfor %}
      unblocked: {use: _in_order, args: {plans: "{{ plans | pluck('value') }}", field: blockers, noun: blocked_by}}
      ordered: {use: _in_order, args: {plans: "{{ plans | pluck('value') }}", field: parents, noun: parent}}
      # One at a time, so that the items are numbered in order. `known` has those made so far, by their number.
      created:
        each: "{{ ordered }}"
        catch: true
        steps:
          known: {let: "{{ previous.value.known or previous.partial.known or {} }}"}
          parent: {let: "{{ known[item.parents[0]] | default if item.parents }}"}
          orphan:
            when: item.parents and not parent
            fail: Its parent, item {{ item.parents[0] }}, was not created.
          new:
            use: _apply_create
            args: >-
              {{ item | merge(data=item.data | merge(parent=parent.id),
                              names=item.names | merge([parent] | index('id', 'key'))) }}
        result:
          new: "{{ new }}"
          known: "{{ known | merge({item.number | string: {'id': new.row.id, 'key': new.key} }) }}"
      made: {let: "{{ created | pluck('value.known') | last or {} }}"}
      moves: {use: _make_moves, args: {moves: "{{ created | pluck('value.new.moves') | flatten }}"}}
      blocks:
        each: "{{ ordered }}"
        when: item.number in made and (item.blockers or item.other_blockers)
        use: _block_new_item
        args: {plan: "{{ item }}"}
        catch: true
      results:
        each: "{{ created | order('item.number') }}"
        steps:
          new: {let: "{{ item.value.new }}"}
          own: {when: new, let: "{{ moves | where('key', '==', new.key) }}"}
          blocked: {let: "{{ blocks | where('item.number', '==', position) | first }}"}
        # An item that exists has no `kind`, so it is never among those to send again.
        result:
          key: "{{ new.key or 'item ' ~ position }}"
          title: "{{ item.item.data.name }}"
          status: "{{ 'created' if new }}"
          new: "{{ new | pick('key', 'url', 'row', 'names') }}"
          moves: "{{ own | rejectattr('error') }}"
          changes: "{{ [] + new.lines + own | rejectattr('error') | pluck('line') + [blocked.value] }}"
          error: >-
            {{ ([item.error, new.unstored] + own | pluck('error')
                + ['Its blocked_by failed, so add that with plane_link_issue. ' ~ blocked.error if blocked.error])
               | join(' ') or none }}
          kind: "{{ item.kind }}"
      report: {use: _batch_report}
    result: "{{ report | merge(notes=ordered | pluck('notes') | flatten | unique) }}"

  # `_plan_create` for an item's `own` fields over the `common` ones. Its `parents` (one at most) and `blockers` are
  # the numbers of items of the call, and `other_blockers` are items that exist.
  _plan_one_of_many:
    input: [project, own, number, common, titles]
    steps:
      # Whether the common parent is an item of the call. A key always means an item that exists.
      is_inside:
        let: >-
          {{ titles | length > 1 and common.parent and common.parent | fold in titles | pluck('title')
             and not common.parent | trim | matches('^[[:alnum:]]+-[0-9]+$') }}
      parent: {let: "{{ own.parent or (common.parent if is_inside and common.parent | fold != own.title | fold) }}"}
      named:
        each: "{{ [parent] + own.blocked_by }}"
        steps:
          same: {let: "{{ titles | where('title', '==', item | fold) | pluck('number') }}"}
          unclear:
            when: same | length > 1
            fail: Items {{ same | join(' and ') }} have the same title, "{{ item | cut(40) }}", so it names neither.
        result: {text: "{{ item }}", numbers: "{{ same }}"}
      parents: {let: "{{ named[0].numbers if parent else [] }}"}
      blocking: {let: "{{ named[1:] if parent else named }}"}
      given: {let: "{{ common | merge(own, parent=none if parents or (is_inside and not parent)) }}"}
      plan: {use: _plan_create, args: {given: "{{ given }}"}}
      others: {each: "{{ blocking | rejectattr('numbers') }}", use: issue, args: {key: "{{ item.text }}"}}
    result: >-
      {{ plan | merge(number=number, parents=parents, blockers=blocking | pluck('numbers') | flatten | unique,
                      other_blockers=others | unique(attribute='id')) }}

  # The plans in their order, except that each comes after those whose numbers are in its `field`. Refuses a ring.
  _in_order:
    input: [plans, field, noun]
    steps:
      rounds:
        when: plans | selectattr(field)
        steps:
          taken:
            each: "{{ plans }}"
            steps:
              before: {let: "{{ previous or [] }}"}
              ready:
                each: "{{ plans | where('number', 'not in', before | pluck('number')) }}"
                when: not item[field] | reject('in', before | pluck('number'))
                let: "{{ item }}"
              ring:
                when: not ready
                fail: >-
                  These items make a ring through their {{ noun }}:
                  {{ plans | pluck('number') | reject('in', before | pluck('number')) | join(', ') }}.
            result: "{{ before + ready[:1] }}"
    result: "{{ rounds.taken | last or plans }}"

  # Records what blocks a new item, and gives that as a line. `made` has the call's items by number.
  _block_new_item:
    input: [project, plan, made]
    steps:
      missing:
        each: "{{ plan.blockers | reject('in', made) }}"
        fail: Item {{ item }} was not created.
      own: {each: "{{ plan.blockers }}", let: "{{ made[item] }}"}
      blockers: {let: "{{ own + plan.other_blockers }}"}
      line: {let: "blocked_by: {{ blockers | join(', ', attribute='key') }}"}
      posted:
        call: v1.workspaces.projects.workItems.relations.create
        args:
          workItem: "{{ made[plan.number] }}"
          data: {relation_type: blocked_by, issues: "{{ blockers | pluck('id') }}"}
        note: "{{ made[plan.number].key }} {{ line }}"
      # Plane answers with the relations that it stored, and a dry run with what was sent.
      ignored:
        when: posted is sequence and posted | length < blockers | length
        fail: Plane stored {{ posted | length }} of {{ blockers | length | plural('relation') }}.
    result: "{{ line }}"

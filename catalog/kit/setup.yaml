# Saving a project. A plan resolves every name and checks every rule, and writes nothing.
# `want` is the input of plane_save_project. setup_lists.yaml plans the entries of its lists.
routines:
  # The project that `want` names, with all its fields. Absent if it is to be created.
  _project_to_save:
    input: [want]
    steps:
      link: {use: _web_link, args: {text: "{{ want.project }}"}}
      found: {resolve: project, name: "{{ link.project or want.project }}", catch: [no_match]}
      unknown:
        when: found.error and not want.create
        fail: "{{ found.error }} For a new project, send create: true."
      row: {when: found.value, call: v1.workspaces.projects.retrieve, args: {project: "{{ found.value }}"}}
      # Sending a create again changes nothing, but it must not take over another project.
      taken:
        when: >-
          row and want.create and (row.identifier != want.project | trim | upper
                                   or row.name | fold != (want.name or want.project) | fold)
        fail: >-
          The project {{ row.identifier }} ({{ row.name }}) exists. Choose another identifier, or leave create out to
          change that one.
      projects: {rows: project}
      name: {let: "{{ (want.name or (want.project if not row)) | trim }}"}
      namesake:
        each: "{{ projects | where('name', '==', name) if name }}"
        when: item.id != row.id
        fail: The project {{ item.identifier }} has the name "{{ name }}" already. Choose another.
      bad_identifier:
        when: not row and not want.project | trim | matches('^[\\p{L}0-9]{1,12}$')
        fail: A new project's identifier is up to 12 letters and digits, such as WEB. Send that as project, and a name.
      marks: {let: "{{ name | matches('[-&+,:;$^}{*=?@#|<>.()%!\\']') | unique if name != row.name }}"}
      bad_name: {when: marks, fail: "Plane allows no {{ marks | join(' ') }} in a project's name."}
    result: "{{ row }}"

  # The `project` as it is, the `data` to change in it, the `members` to add, the `entries` of the other lists to write,
  # the `merges` of labels, and `notes`.
  _plan_project:
    input: [want]
    steps:
      project: {use: _project_to_save}
      has_lists: {let: "{{ want.members or want.states or want.labels or want.modules or want.cycles }}"}
      lead: {resolve: member, name: "{{ want.lead }}"}
      wanted:
        let:
          name: "{{ want.name | trim if project }}"
          description: "{{ want.description | trim }}"
          project_lead: "{{ lead and lead.id }}"
          # Plane makes a project's intake in an update, and not in a create.
          intake_view: "{{ want.intake }}"
          cycle_view: "{{ true if want.cycles }}"
          module_view: "{{ true if want.modules }}"
      data: {let: "{{ wanted | unlike(project or {}) }}"}
      # Plane hides the lists of an archived project, so they could not be checked before the first write.
      archived:
        when: project.archived_at and (has_lists or (data and want.archived is not false))
        fail: "The project {{ project.identifier }} is archived. First send only archived: false."
      usable: {when: project, use: _usable_ids, args: {projects: ["{{ project | merge(archived_at=none) }}"]}}
      not_joined:
        when: project and not usable
        fail: The key's user has not joined the project {{ project.identifier }}. Join it in Plane first.
      members:
        when: want.members or (lead and data.project_lead)
        use: _plan_members
        args: {project: "{{ project }}", entries: "{{ want.members or [] }}", lead: "{{ lead }}"}
      lists:
        each: [state, label, module, cycle]
        when: want[item ~ 's']
        use: _plan_list
        args: {project: "{{ project }}", kind: "{{ item }}", entries: "{{ want[item ~ 's'] }}"}
      entries: {let: "{{ lists | flatten }}"}
    result:
      project: "{{ project }}"
      data: "{{ data }}"
      lead: "{{ lead.display_name if lead }}"
      members: "{{ members.new or [] }}"
      entries: "{{ entries | selectattr('data') }}"
      merges: "{{ entries | pluck('merges') | flatten }}"
      notes: "{{ [members.note] + entries | pluck('note') }}"

  # The people to add, as `new`. A lead is added too, since Plane lets a lead stand outside the project.
  _plan_members:
    input: [project?, entries, lead?]
    steps:
      me: {use: me}
      people: {rows: member}
      present: {when: project, rows: member, args: {project: "{{ project }}"}, else: {let: ["{{ me }}"]}}
      named:
        each: "{{ entries + [{'person': lead.id, 'role': none} if lead] }}"
        as: entry
        steps:
          person: {resolve: member, name: "{{ entry.person }}"}
          nobody: {when: not person, fail: Each of members needs a person.}
          name: {let: "{{ people.names[person.id] }}"}
          outranked:
            when: person.role | default == 5 and entry.role != 'guest' and person.id not in present | pluck('id')
            fail: "{{ name }} is a guest of the workspace, and so can only be added with the role guest."
        result: {id: "{{ person.id }}", name: "{{ name }}", role: "{{ entry.role }}"}
      old: {let: "{{ named | where('id', 'in', present | pluck('id')) | selectattr('role') | pluck('name') }}"}
    result:
      new: "{{ named | where('id', 'not in', present | pluck('id')) | unique(attribute='id') }}"
      note: >-
        {{ "In the project already: " ~ old | listed ~ ". Plane's API can neither show nor change a member's role, so "
           ~ "check it in the project's settings." if old }}

  # Writes a plan but for its merges. Gives the `project` as it is then, and the `changes` as lines.
  _save_project:
    input: [want, plan]
    steps:
      created:
        when: not plan.project
        call: v1.workspaces.projects.create
        args:
          data: {identifier: "{{ want.project | trim | upper }}", name: "{{ (want.name or want.project) | trim }}"}
        note: "created the project {{ result.identifier }}"
      project: {let: "{{ created or plan.project }}"}
      restored:
        when: project.archived_at and want.archived is false
        call: v1.workspaces.projects.unarchive
        note: restored the project
      members:
        each: "{{ plan.members }}"
        steps:
          role: {let: "{{ item.role or 'member' }}"}
          added:
            call: v1.workspaces.projects.members.create
            args: {data: {member: "{{ item.id }}", role: "{{ {'admin': 20, 'member': 15, 'guest': 5}[role] }}"}}
            note: "added {{ item.name }}"
        result: "{{ item.name }}{{ ' (' ~ role ~ ')' if role != 'member' }}"
      fields:
        let:
          - "{{ 'name: ' ~ project.name ~ ' → ' ~ plan.data.name if plan.data.name }}"
          - "{{ 'description: ' ~ plan.data.description | cut(40) if plan.data.description }}"
          - "{{ 'lead: ' ~ (plan.lead or '(none)') if plan.data.project_lead is defined }}"
          - "{{ 'intake: ' ~ ('on' if plan.data.intake_view else 'off') if plan.data.intake_view is defined }}"
          - "{{ 'cycles: on' if plan.data.cycle_view }}"
          - "{{ 'modules: on' if plan.data.module_view }}"
      updated:
        when: plan.data
        call: v1.workspaces.projects.update
        args: {data: "{{ plan.data }}"}
        before: "{{ project }}"
        note: "{{ fields | join(', ') }}"
      # The plan could only assume a new project's states. In a dry run there is no project to ask.
      states:
        when: created.created_at and want.states
        use: _plan_list
        args: {project: "{{ project }}", kind: state, entries: "{{ want.states }}"}
      entries:
        each: "{{ states | selectattr('data') + plan.entries | where('kind', '!=', 'state' if states) }}"
        as: entry
        steps:
          data: {let: "{{ entry.data | merge(project_id=project.id if entry.kind == 'cycle' and not entry.row) }}"}
          written:
            call: "v1.workspaces.projects.{{ entry.kind }}s.{{ 'update' if entry.row else 'create' }}"
            allow: write
            args: "{{ {'project': project.id, entry.kind: entry.row.id, 'data': data} }}"
            before: "{{ entry.row }}"
            note: "{{ entry.says }}"
            label: "{{ entry.kind }} {{ entry.name }}"
        result: "{{ entry.says }}"
    result:
      project: "{{ updated if updated.identifier else project }}"
      changes: >-
        {{ ['restored' if restored is defined, 'members: added ' ~ members | listed if members] + fields + entries }}

  # Gives the label `into` to the `items` of `label`, and then deletes that. If it stops short, it can be run again.
  _merge_label:
    input: [project, label, into, items]
    steps:
      relabelled:
        each: "{{ input['items'] }}"
        call: v1.workspaces.projects.workItems.update
        args:
          workItem: "{{ item }}"
          data: {labels: "{{ (item.labels + [into.id]) | unique | reject('eq', label.id) }}"}
        before: "{{ item }}"
        parallel: true
        catch: true
      failed: {let: "{{ relabelled | selectattr('error') }}"}
      moved:
        let: "{{ (relabelled | length - failed | length) | plural('item') }}"
        note: "{{ result }} given {{ into.name }} for {{ label.name }}"
      unfinished:
        when: failed
        fail: >-
          The label "{{ label.name }}" is not deleted, since {{ failed | length | plural('item has', 'items have') }} it
          still. {{ failed[0].error }} Send the same call again to go on.
      says: {let: "label {{ label.name }}: merged into {{ into.name }}, on {{ moved }}"}
      deleted: {call: v1.workspaces.projects.labels.delete, note: "{{ says }}"}
    result: "{{ says }}"

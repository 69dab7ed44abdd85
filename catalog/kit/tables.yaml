# What the mirror keeps of Plane, and how each table stays fresh. Rows hold ids, and kit/views.yaml adds the names.
# A query's `args` choose the lists: `projects` (ids), `details` (keys), and `cycles` and `modules`, as in `_named_in`.
tables:
  # ---- Names. With the same fields as a lookup, a table shares its requests.

  # A query of all projects must not miss a new one.
  _projects:
    each: SELECT :projects IS NULL AS fresh
    call: v1.workspaces.projects.iterate
    columns:
      {id: text, identifier: key, name: name, is_member: number, archived_at: text, intake_view: number, timezone: text}
    cache: 5m

  # The ids in a query's `projects`, which may also hold rows, or be one project.
  _named_projects:
    sql: >-
      SELECT CASE WHEN type = 'object' THEN value ->> 'id'
                  WHEN value NOT LIKE '________-____-____-____-____________'
                    THEN fail('`projects` takes the ids or rows of projects, such as project.id, not ' || quote(value))
                  ELSE value END AS id
      FROM json_each(CASE substr(arg('projects'), 1, 1) WHEN '[' THEN arg('projects')
                          WHEN '{' THEN '[' || arg('projects') || ']' ELSE json_array(arg('projects')) END)

  # The projects that a query is about: those that it names, or else all that the user has joined.
  _chosen_projects:
    sql: >-
      SELECT id AS project, identifier AS owner, intake_view FROM _projects
      WHERE CASE WHEN arg('projects') IS NULL THEN is_member AND archived_at IS NULL
                 WHEN id NOT IN (SELECT id FROM _named_projects) THEN false
                 WHEN archived_at IS NULL THEN true
                 ELSE fail('The project ' || identifier || ' is archived. Restore it in Plane first.') END

  _states:
    each: SELECT project, owner FROM _chosen_projects ORDER BY owner
    call: v1.workspaces.projects.states.iterate
    columns: {id: text, project: text, name: name, group: text, sequence: number, default: number, color: text}
    lazy: [color]
    cache: 5m

  _labels:
    each: SELECT project, owner FROM _chosen_projects ORDER BY owner
    call: v1.workspaces.projects.labels.iterate
    columns: {id: text, project: text, name: name}
    cache: 5m

  _workspace_members:
    call: v1.workspaces.members.list
    columns: {id: text, email: name, display_name: name, first_name: text, last_name: text}
    cache: 5m
    optional: true

  # A guest may list only the members of their projects.
  _fellow_members:
    each: >-
      SELECT id AS project, identifier AS owner FROM _projects
      WHERE is_member AND archived_at IS NULL AND NOT EXISTS (SELECT 1 FROM _workspace_members)
    call: v1.workspaces.projects.members.list
    like: _workspace_members
    cache: 5m

  _members:
    each: SELECT project, owner FROM _chosen_projects ORDER BY owner
    call: v1.workspaces.projects.members.list
    columns: {id: text, project: text, owner: key}
    cache: 5m

  # ---- Items

  _items:
    each: SELECT project, owner FROM _chosen_projects ORDER BY owner
    call: v1.workspaces.projects.workItems.iterate
    # In this order a new item lands at the end, and moves no other to another page.
    params: {order_by: sequence_id, expand: [estimate_point]}
    columns:
      id: text
      key: {type: key, from: "{owner}-{sequence_id}"}
      project: text
      owner: key
      sequence_id: number
      changed: {type: micros, from: updated_at}
      state: {refers: _states}
      priority: key
      assignees: {type: ids, refers: _workspace_members}
      target_date: text
      start_date: text
      parent: text
      created_by: {refers: _workspace_members}
      created_at: text
      updated_at: text
      completed_at: text
      estimate: {type: number, from: estimate_point.value}
      labels: {type: ids, refers: _labels}
      name: name
      description: {type: html, from: description_html}
    # These cost Plane a query for each row, or are long.
    lazy: [estimate, labels, description]
    index: [key]
    sync: updated_at
    # A search for a project's identifier finds all of its items, in a fraction of the time of one page.
    ids: {call: v1.workspaces.workItems.search, params: {search: "{owner}", project_id: "{project}", limit: 1000000}}

  _intake_requests:
    each: SELECT project, owner, json_array_length(:projects) = 1 AS fresh FROM _chosen_projects WHERE intake_view
    call: v1.workspaces.projects.intakes.iterate
    columns:
      id: text
      key: {type: key, from: "{owner}-{issue_detail.sequence_id}"}
      status: number
      created_at: text
      name: {from: issue_detail.name}
      description: {type: html, from: issue_detail.description_html}
    cache: 5m
    optional: true

  # ---- Cycles and modules. Joining or leaving one need not change an item, so they are read for each call.

  _cycles:
    each: SELECT project, owner FROM _chosen_projects WHERE :cycles IS NULL
    call: v1.workspaces.projects.cycles.iterate
    columns: {id: text, project: text, owner: key, name: name, start_date: text, end_date: text, total_issues: number}

  # Archiving a cycle takes it off the other list.
  _archived_cycles:
    each: >-
      SELECT project, owner, (SELECT group_concat(id) FROM _cycles WHERE project = p.project) AS live
      FROM _chosen_projects p WHERE :cycles IS NULL
    call: v1.workspaces.projects.cycles.archived.iterate
    like: _cycles
    version: live
    cache: 5m

  _cycle_items:
    each: >-
      SELECT project, owner, id AS cycle FROM _all_cycles WHERE total_issues
      UNION ALL SELECT value ->> 'project', value ->> 'owner', value ->> 'id' FROM json_each(:cycles)
    call: v1.workspaces.projects.cycles.workItems.iterate
    like: _items
    columns: {cycle: text}
    lazy: [changed, state, priority, assignees, target_date, start_date, parent, created_by, created_at, updated_at,
           completed_at, estimate, labels, name, description]
    index: [key]

  _modules:
    each: SELECT project, owner FROM _chosen_projects WHERE :modules IS NULL
    call: v1.workspaces.projects.modules.iterate
    columns: {id: text, project: text, owner: key, name: name, total_issues: number}

  _archived_modules:
    each: >-
      SELECT project, owner, (SELECT group_concat(id) FROM _modules WHERE project = p.project) AS live
      FROM _chosen_projects p WHERE :modules IS NULL
    call: v1.workspaces.projects.modules.archived.iterate
    like: _modules
    version: live
    cache: 5m

  _module_items:
    each: >-
      SELECT project, owner, id AS module FROM _all_modules WHERE total_issues
      UNION ALL SELECT value ->> 'project', value ->> 'owner', value ->> 'id' FROM json_each(:modules)
    call: v1.workspaces.projects.modules.workItems.iterate
    like: _items
    columns: {module: text}
    lazy: [changed, state, priority, assignees, target_date, start_date, parent, created_by, created_at, updated_at,
           completed_at, estimate, labels, name, description]
    index: [key]

  # ---- What costs a request for each item. It is read again once the item has changed.

  # The items that a query wants such details of, the most recently changed first.
  _detailed_items:
    sql: >-
      SELECT project, id AS workItem, key AS owner, updated_at AS version FROM _items
      WHERE arg('details') IS NULL OR key IN (SELECT value FROM json_each(arg('details')))
      ORDER BY changed DESC

  _comments:
    each: SELECT * FROM _detailed_items
    call: v1.workspaces.projects.workItems.comments.iterate
    columns:
      id: text
      key: {type: key, from: owner}
      actor: {refers: _workspace_members}
      created_at: text
      text: {type: html, from: comment_html}
    index: [key]
    version: version
    cache: 24h

  _history:
    each: SELECT * FROM _detailed_items
    call: v1.workspaces.projects.workItems.activities.iterate
    columns:
      id: text
      key: {type: key, from: owner}
      actor: {refers: _workspace_members}
      created_at: text
      verb: text
      field: key
      old_identifier: text
      new_identifier: text
      old_value: text
      new_value: text
    index: [key]
    version: version
    cache: 24h

  _links:
    each: SELECT * FROM _detailed_items
    call: v1.workspaces.projects.workItems.links.iterate
    columns: {id: text, key: {type: key, from: owner}, url: text, title: name}
    index: [key]
    version: version
    cache: 24h

  # A new relation changes only the item that it was made from, so these expire like names.
  _relations:
    each: SELECT *, :fresh_relations AS fresh FROM _detailed_items
    call: v1.workspaces.projects.workItems.relations.list
    columns: {key: {type: key, from: owner}, relation: {type: key, from: list}, issue_id: text, bare_id: {from: id}}
    index: [key]
    version: version
    cache: 5m

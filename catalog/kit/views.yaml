# The tables of plane_query: keys and names in place of ids, so that a rename does not outdate any item.
# A name is a subquery and not a join, so that its list is read only if the query uses that column.
tables:
  _named_people:
    sql: >-
      SELECT id,
             iif(count(*) OVER (PARTITION BY display_name) = 1 AND display_name <> '', display_name,
                 coalesce(email, first_name || ' ' || last_name)) AS person,
             trim(first_name || ' ' || last_name) AS name, email
      FROM (SELECT * FROM _workspace_members UNION ALL SELECT DISTINCT * FROM _fellow_members)

  _people:
    sql: SELECT * FROM _named_people
    index: [id]

  # For with_names(), which turns the mentions in a text into names. It does without the index, which would be
  # made even for a search that shows no text.
  _mentions:
    sql: SELECT json_group_object(id, person) AS names FROM _named_people

  _all_cycles:
    sql: SELECT * FROM _cycles UNION ALL SELECT * FROM _archived_cycles WHERE id NOT IN (SELECT id FROM _cycles)
    index: [id]

  _all_modules:
    sql: SELECT * FROM _modules UNION ALL SELECT * FROM _archived_modules WHERE id NOT IN (SELECT id FROM _modules)
    index: [id]

  items:
    sql: |
      SELECT key, owner AS project, name AS title,
             with_names((SELECT names FROM _mentions), description) AS description,
             (SELECT name FROM _states WHERE id = i.state) COLLATE fold AS state,
             (SELECT "group" FROM _states WHERE id = i.state) COLLATE NOCASE AS state_group,
             priority,
             CASE WHEN parent NOTNULL THEN coalesce((SELECT key FROM _items WHERE id = i.parent), '(not shown)') END
               COLLATE NOCASE AS parent,
             nullif(estimate, '') AS estimate, start_date, target_date,
             (SELECT person FROM _people WHERE id = i.created_by) COLLATE fold AS created_by,
             datetime(created_at) COLLATE time AS created_at, datetime(updated_at) COLLATE time AS updated_at,
             datetime(completed_at) COLLATE time AS completed_at
      FROM _items i

  assignees:
    sql: |
      SELECT i.key,
             coalesce((SELECT person FROM _people WHERE id = a.value), '(a former member)') COLLATE fold AS person
      FROM _items i, json_each(i.assignees) a

  # Deleting a label does not change the items that have it. The join leaves it out.
  labels:
    sql: SELECT i.key, l.name AS label FROM _items i, json_each(i.labels) own CROSS JOIN _labels l ON l.id = own.value

  cycles:
    sql: |
      SELECT c.owner AS project, c.name COLLATE fold AS cycle,
             local_date(start_date, timezone) AS start_date, local_date(end_date, timezone) AS end_date,
             CASE WHEN start_date IS NULL OR end_date IS NULL THEN 'draft'
                  WHEN now() < datetime(start_date) THEN 'upcoming'
                  WHEN now() > datetime(end_date) THEN 'ended'
                  ELSE 'current' END COLLATE NOCASE AS status
      FROM _all_cycles c JOIN _projects p ON p.id = c.project

  cycle_items:
    sql: SELECT key, (SELECT name FROM _all_cycles WHERE id = i.cycle) COLLATE fold AS cycle FROM _cycle_items i

  module_items:
    sql: SELECT key, (SELECT name FROM _all_modules WHERE id = i.module) COLLATE fold AS module FROM _module_items i

  members:
    sql: |
      SELECT owner AS project, person COLLATE fold AS person, name COLLATE fold AS name, email COLLATE fold AS email
      FROM _members JOIN _people USING (id)

  comments:
    sql: |
      SELECT key, coalesce((SELECT person FROM _people WHERE id = c.actor), '(a former member)') COLLATE fold AS person,
             datetime(created_at) COLLATE time AS at, with_names((SELECT names FROM _mentions), text) AS text
      FROM _comments c

  # The values of other fields are ids, file paths or whole documents.
  _changes:
    sql: |
      SELECT key, actor, created_at, coalesce(field, verb) AS field,
             CASE WHEN worded
               THEN coalesce((SELECT person FROM _people WHERE id = old_identifier), nullif(old_value, '')) END AS old,
             CASE WHEN worded
               THEN coalesce((SELECT person FROM _people WHERE id = new_identifier), nullif(new_value, '')) END AS new
      FROM (SELECT *, field IN ('name', 'state', 'priority', 'assignees', 'labels', 'start_date', 'target_date',
                                'cycles', 'modules', 'link', 'parent', 'blocking', 'blocked_by', 'duplicate',
                                'relates_to', 'intake')
                      OR field LIKE 'estimate%' AS worded
            FROM _history)

  history:
    sql: |
      SELECT key, coalesce((SELECT person FROM _people WHERE id = c.actor), '(a former member)') COLLATE fold AS person,
             datetime(created_at) COLLATE time AS at, field COLLATE NOCASE AS field,
             old COLLATE fold AS old, new COLLATE fold AS new
      FROM _changes c

  relations:
    sql: |
      SELECT key, relation,
             coalesce((SELECT key FROM _items WHERE id = coalesce(r.issue_id, r.bare_id)), '(not shown)')
               COLLATE NOCASE AS other
      FROM _relations r

  links:
    sql: SELECT key, url, title FROM _links

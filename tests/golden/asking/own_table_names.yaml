# A kit's tables may have the names of the mirror's own, and a value is gone once a later query leaves it out.
kit: |
  tables:
    lists: {sql: SELECT identifier FROM _projects WHERE is_member}
    kept: {sql: SELECT identifier FROM lists, index: [identifier]}
    shapes: {sql: "SELECT owner FROM _items WHERE sequence_id = 1"}
  tools:
    named:
      description: Projects by the kit's own tables.
      input: {only?: string}
      steps:
        rows:
          query: >-
            SELECT identifier, identifier IN shapes AS has_first FROM kept
            WHERE identifier = coalesce(:only, identifier) AND (:only IS NULL) = (arg('only') IS NULL) ORDER BY 1
          args: "{{ {'only': input.only} if input.only else {} }}"
      output: "{{ rows | json }}"
calls:
  - {tool: named, args: {only: ENG}}
  - {tool: named}
  - {tool: plane_search_issues, args: {count_by: project}}

# The user's routines have the names of sealed built-in ones, and other inputs. Each side uses its own.
kit: |
  routines:
    link: {input: [words], result: "linked {{ input.words }}"}
    select: {result: selected}
    update_issues: {result: updated}
  tools:
    own:
      description: Uses the user's routines.
      steps:
        linked: {use: link, args: {words: here}}
        selected: {use: select}
        updated: {use: update_issues}
      output: "{{ linked }}, {{ selected }}, {{ updated }}"
calls:
  - {tool: own}
  - {tool: plane_link_issue, args: {key: ACME-131, url: "https://example.com/a"}}
  - {tool: plane_query, args: {sql: SELECT 1 AS one}}
  - {tool: plane_update_issues, args: {keys: [ACME-131], priority: low}}

# A built-in tool whose `output` is replaced sees the same variables as its template.
kit: |
  tools:
    plane_search_issues:
      output: "{{ page | length }} of {{ found.rows | length }}, and {{ found.rows | selectattr('labels') | length }} have labels"
    plane_update_issues:
      output: "{% for outcome in outcomes %}{{ outcome.key }}: {{ outcome.made | join('; ') }}{% endfor %}"
calls:
  - {tool: plane_search_issues, args: {project: ACME, limit: 2}}
  - {tool: plane_update_issues, args: {project: ACME, matching: "SELECT 'ACME-116' AS key", priority: high}}

# A selection of over 500 keys is refused.
tool: plane_update_issues
args:
  project: ACME
  matching: WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 501) SELECT 'ACME-' || i AS key FROM n
  priority: low

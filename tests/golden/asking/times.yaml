# A time means the same moment in SQL and in a template, however it is written. SQL's own 'now' is the case's time.
kit: |
  tools:
    fresh:
      description: Items of the past hour.
      input: {project: project, since: {like: date, default: -1d}}
      steps:
        all: {query: "SELECT key, created_at FROM items ORDER BY 2 DESC", args: {projects: ["{{ project.id }}"]}}
        bound:
          query: SELECT key FROM items WHERE created_at > :since
          args: {projects: ["{{ project.id }}"], since: "{{ now | shift(hours=-1) }}"}
      output: |
        In SQL: {{ bound | pluck('key') | listed }}
        In a filter: {{ all | where('created_at', '>', now | shift(hours=-1)) | pluck('key') | listed }}
        Made today: {{ all[0].created_at == today }}, which in Kiritimati is {{ all[0].created_at | date('Pacific/Kiritimati') }}
        The default is {{ input.since }}
calls:
  - {tool: plane_create_issue, args: {project: ENG, title: Made just now}, outside: true}
  - {tool: fresh, args: {project: ENG}}
  - {tool: plane_query, args: {sql: "SELECT key FROM items WHERE created_at > '2027-01-06T12:30:00+01:00'"}}
  - {tool: plane_query, args: {sql: "SELECT count(*) AS n FROM items WHERE created_at > '2027-01-06T12:30:00Z'"}}
  - tool: plane_query
    args: {sql: "SELECT max(created_at) < '2027-01-06T11:00:00Z', now() > '2027-01-06 12:30:00+01:00' AS b FROM items"}
  - advance: 4w
  - tool: plane_query
    args:
      sql: SELECT date('now', '-1 day') AS a, date() AS b, current_date AS c, strftime('%m') AS d, date('2020-02-03') AS e

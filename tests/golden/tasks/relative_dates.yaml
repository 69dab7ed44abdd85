# At 20:00 UTC on the 6th it is the 7th for Priya. Only a date input takes a relative date.
demo: {clock: "2027-01-06T20:00:00Z"}
calls:
  - {tool: plane_update_issue, args: {key: ACME-116, title: tomorrow, start_date: -7d, target_date: Tomorrow}}
  - {tool: plane_update_issue, args: {key: ACME-116, start_date: today, target_date: +2w}, key: priya}
  - {tool: plane_create_issues, args: {project: ACME, items: [{title: Late, target_date: yesterday}]}}
  - {tool: plane_search_issues, args: {project: ACME, due_before: 7d}}

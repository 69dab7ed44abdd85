# At 20:00 UTC on the 6th it is the 7th for Priya.
demo: {clock: "2027-01-06T20:00:00Z"}
calls:
  - {tool: plane_triage, args: {keys: [ACME-135], decision: snooze, until: 2027-01-07}, key: priya}
  - {tool: plane_triage, args: {keys: [ACME-135], decision: snooze, until: 2027-01-07}}
  - {prompt: standup, args: {project: ACME}, key: priya}

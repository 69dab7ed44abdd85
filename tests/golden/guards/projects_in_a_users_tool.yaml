# The first call fails half-way through the gate's own list of projects, which must not show.
projects: [ACME]
replies:
  - path: "*/projects/"
    times: 1
    body: {results: [{id: "${ENG}", identifier: ENG}], total_count: 2, next_cursor: "1:1:0", next_page_results: true}
  - {path: "*/projects/", times: 1, status: 500, body: {error: Something went wrong}}
kit: |
  tools:
    everything:
      description: Lists all that it can.
      steps:
        projects: {call: v1.workspaces.projects.iterate, catch: true}
        items: {call: v1.workspaces.projects.workItems.iterate, args: {project: d485bc1f-c365-4c4d-9311-764f9b2294e8}, sync: updated_at, catch: true}
      output: |
        projects: {{ (projects.value or projects.partial) | pluck('identifier') | join(', ') or projects.error }}
        items: {{ items.error }}
calls:
  - {tool: everything}
  - {tool: everything}

# At most 6 requests.
requests: all
tool: plane_create_issue
args: {project: ACME, title: New, priority: high, state: Todo, labels: [bug], assignees: [me, jose]}

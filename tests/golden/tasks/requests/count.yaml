# A project of 5,000 items: at most 8 requests.
demo: {items: 5000}
requests: all
tool: plane_search_issues
args: {project: BIG, priority: [urgent], state_groups: [backlog, unstarted, started], limit: 5}

# At most 5 requests.
requests: all
tool: plane_search_issues
args: {project: ENG, query: login, state_groups: [started]}

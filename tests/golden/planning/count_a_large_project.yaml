demo: {items: 5000}
tool: plane_search_issues
args: {project: BIG, priority: [urgent], state_groups: [backlog, unstarted, started], count_by: assignee}

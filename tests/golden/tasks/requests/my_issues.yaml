# Twelve projects, one of 5,000 items: at most 20 requests.
demo: {items: 5000, projects: 12}
requests: all
tool: plane_list_my_issues
args: {limit: 3}

tool: plane_search_issues
args: {created_by: me}

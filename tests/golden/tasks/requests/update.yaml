# At most 4 requests.
requests: all
tool: plane_update_issue
args: {key: ACME-130, state: Done, add_labels: [frontend]}

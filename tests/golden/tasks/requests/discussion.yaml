# At most 3 requests.
requests: all
tool: plane_list_comments
args: {key: ACME-130}

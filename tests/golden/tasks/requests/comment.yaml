# At most 2 requests.
requests: all
tool: plane_add_comment
args: {key: ACME-130, format: markdown, text: "- [ ] Review"}

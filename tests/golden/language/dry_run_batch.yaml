# An item that fails before the first held write is reported too.
tool: plane_update_issues
args: {keys: [ACME-119, ACME-999], priority: urgent}
dry_run: true

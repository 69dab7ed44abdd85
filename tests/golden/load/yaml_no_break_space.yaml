broken: true
tool: t
kit: "tools:\n  t:\n\_   description: T.\n    output: Done.\n"

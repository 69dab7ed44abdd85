demo: {variants: [paid]}
tools: [paid]
tool: plane_log_time
args: {key: Export orders as CSV, minutes: 90, note: Pairing}

tool: plane_log_time
args: {key: ACME-130, minutes: 90}

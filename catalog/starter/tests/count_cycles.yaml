# Runs against the demo workspace. After a change that you meant, `plane-mcp test tests --update`.
kit: ../kit.yaml
tool: plane_count_cycles
args: {project: ACME}

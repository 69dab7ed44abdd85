kit: ../kit.yaml
tool: plane_standup
args: {project: ACME, days: 3}

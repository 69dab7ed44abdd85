kit: ../kit.yaml
tool: plane_standup
args: {project: ACNE}

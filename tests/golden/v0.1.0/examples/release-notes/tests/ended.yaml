kit: ../kit.yaml
tool: plane_release_notes
args: {project: ACME, cycle: sprint 11}

kit: ../kit.yaml
tool: plane_report_bug
args: {project: ACME, title: Card payments time out, steps: [Pay by card], expected: A receipt., actual: A timeout., impact: blocks_work}

demo: {v2: true}
tool: plane_whoami

# A file that is only attached does not have the description written again.
tool: plane_create_issue
args: {project: ACME, title: Crash, description: See the log., attach: ["data:text/plain;base64,aGk="]}

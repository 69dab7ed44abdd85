# Closing a cycle that has run out, and moving nothing, writes nothing and so asks nothing. Nobody has closed it.
- advance: 2w
- {tool: plane_close_cycle, args: {project: ACME, cycle: Sprint 12, to: none}}

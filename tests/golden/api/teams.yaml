# A team is a teamspace, which Community Edition lacks.
demo: {variants: []}
calls:
  - {tool: plane_resources, args: {query: create a team}}
  - {tool: plane_resources, args: {query: group people into a team}}

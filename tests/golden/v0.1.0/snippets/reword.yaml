kit: |
  tools:
    plane_list_my_issues:
      description: My work. Call this at the start of a session.
      input:
        limit?: {like: limit, default: 10}
calls:
  - {tool: plane_list_my_issues, args: {project: ENG}}

kit: |
  tools:
    plane_start:
      description: Assign an item to me and move it to In Progress.
      input: {key: key}
      steps:
        updated:
          use: update_issue
          args: {key: "{{ input.key }}", state: In Progress, add_assignees: [me]}
      output: |
        {{ updated.key }}: {{ updated.changes | join("; ") or "nothing to change" }}
    plane_create_issue:
      description: Create an item. Search for a duplicate first.
    plane_call: null
calls:
  - {tool: plane_start, args: {key: ACME-133}}

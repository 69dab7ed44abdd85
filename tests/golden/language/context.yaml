# An input is resolved once, before any write, and only if something reads it.
requests: all
kit: |
  inputs:
    project: {type: string, description: A replaced input still resolves itself.}
  routines:
    links:
      input: [issue]
      steps:
        all: {call: v1.workspaces.projects.workItems.links.iterate}
      result: "{{ all | length }} in {{ project.identifier }}"
  tools:
    plane_list_labels: {input: {project: {type: string, description: So does one of a tool.}}}
    unread: {description: T., input: {key: key}, output: "{{ input.key }}"}
    late:
      description: Reads its state only after a write.
      input: {project: project, state: {resolve: state}}
      steps:
        first: {when: input.state == 'Nothing', fail: A check comes before the reads.}
        made: {call: v1.workspaces.stickies.create, args: {data: {name: One}}}
      output: "{{ state.group }}"
    nearest:
      description: An inner item's project hides the tool's.
      input: {project: project, other: key}
      steps:
        inner:
          each: ["{{ other }}"]
          as: issue
          steps:
            links: {use: links}
          result: "{{ project.identifier }}: {{ links }}"
      output: "{{ project.identifier }}, {{ inner[0] }}"
calls:
  - {tool: unread, args: {key: NONE-1}}
  - {tool: late, args: {project: ACME, state: Nothing}}
  - {tool: late, args: {project: ACME, state: Missing}}
  - {tool: nearest, args: {project: ACME, other: ENG-1}}

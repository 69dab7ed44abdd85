kit: |
  tools:
    change:
      description: Runs a method of stickies that does not destroy.
      input: {method: string, args?: object}
      steps:
        result: {call: "v1.workspaces.stickies.{{ input.method }}", allow: write, args: "{{ input.args }}"}
      output: Ran.
calls:
  - {tool: change, args: {method: list}}
  - {tool: change, args: {method: create, args: {data: {name: New}}}}
  - {tool: change, args: {method: delete, args: {sticky: 4f3f25d0-8f49-4903-89af-31d72ed4ae8c}}}
  - {tool: change, args: {method: delete, args: {sticky: 4f3f25d0-8f49-4903-89af-31d72ed4ae8c}, confirm: true}}
  - {tool: change, args: {method: "../../projects"}}
  - {tool: change, args: {method: retrieve, args: {sticky: ..}}}

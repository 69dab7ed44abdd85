# Tools that show what a front end passes to the engine.
tools:
  plane_echo:
    description: Prints its input. It asks Plane nothing.
    input:
      names: {type: array, items: {type: string}, description: Who to greet.}
      verdict: {type: string}
      text?: {type: string}
      tags?: {type: array, items: {type: string}}
      sizes?: {type: array, items: {type: string, enum: [small, large]}}
      due_date?: {type: string, nullable: true}
      count?: {type: integer}
      loud?: {type: boolean}
      projects?: {type: string}
    output: "{{ input | json }}"
  plane_check:
    description: Has the name of a command.
    output: the tool
  plane_slow_write:
    description: Reads a project, then adds a label to it.
    steps:
      found: {resolve: project, name: ACME}
      label:
        call: v1.workspaces.projects.labels.create
        args: {project: "{{ found.id }}", data: {name: fresh}}
    output: Added.
  plane_count_items:
    description: Reads every item of the large project.
    steps:
      found: {resolve: project, name: BIG}
      items:
        call: v1.workspaces.projects.workItems.iterate
        args: {project: "{{ found.id }}"}
    output: "{{ items | length }} items"

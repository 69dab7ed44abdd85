# yaml-language-server: $schema=kit.schema.json
#
# These tools are added to the built-in ones. A running server picks up each save.
#
#   plane-mcp --kit kit.yaml check
#   plane-mcp --kit kit.yaml --demo count-cycles ACME --trace
#   plane-mcp test tests

tools:
  plane_count_cycles:
    description: How many cycles a project has, and their names.
    input:
      project: project # a shared input, by name
      prefix?: {type: string, description: Only cycles whose name starts with this.}
    steps:
      found:
        resolve: project # a name in, and its row out, or an error with the valid names
        name: "{{ input.project }}"
      cycles:
        call: v1.workspaces.projects.cycles.iterate # `plane-mcp resources --api v1` lists the methods
        args: {project: "{{ found.id }}"}
    template: count_cycles.j2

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
      project: project # a shared input: `project` is then its row, and a wrong name is an error
      prefix?: {type: string, description: Only cycles whose name starts with this.}
    steps:
      cycles:
        call: v1.workspaces.projects.cycles.iterate # `plane-mcp resources --api v1` lists the methods
    template: count_cycles.j2

# Braces that YAML would read as a map, wherever they stand.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      input: {project: project}
      steps:
        found:
          resolve: project
          name: {{ input.project }}
      output: Done.

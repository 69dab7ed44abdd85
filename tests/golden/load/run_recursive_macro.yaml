# A macro that calls itself.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"

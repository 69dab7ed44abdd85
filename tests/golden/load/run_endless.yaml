# A loop that would not end.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      output: "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"

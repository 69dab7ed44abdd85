kit: |
  tools:
    plane_titles:
      description: The titles of several items.
      input: {keys: names}
      steps:
        too_many: {when: input.keys | length > 20, fail: Send at most 20 keys.}
        found: {each: "{{ input.keys }}", use: issue, args: {key: "{{ item }}"}, catch: true}
      error: not found | selectattr("value")
      output: |
        {% for one in found %}
        {{ one.item }}: {{ one.value.name or one.error }}
        {% endfor %}
calls:
  - {tool: plane_titles, args: {keys: [ACME-116, acme-122]}}

kit: |
  tools:
    many:
      description: Asks for more requests than one call may send.
      steps:
        pages:
          each: "{{ range(1, 1004) }}"
          call: v1.workspaces.stickies.list
          args: {params: {cursor: "10:{{ item }}:0"}}
          catch: true
      output: |
        {{ pages | rejectattr('error') | length }} read, {{ pages | where('kind', '==', 'not_attempted') | length }} not attempted
        {{ (pages | selectattr('error') | first).error }}
    spin:
      description: Loops for too long.
      steps:
        text: {let: "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", catch: true}
      output: Done.
    long:
      description: Says too much.
      max_tokens: 100
      output: "{% for n in range(500) %}{{ n }} {% endfor %}"
calls:
  - {tool: many}
  - {tool: spin}
  - {tool: long}

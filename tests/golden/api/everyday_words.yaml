# Verbs that the API does not use still lead to the right method.
kit: |
  tools:
    best:
      description: The best match of each query.
      input: {queries: names}
      steps:
        found: {each: "{{ input.queries }}", let: "{{ find_method(item, 'community', false, none) }}"}
      output: |
        {% for one in found %}
        {{ input.queries[loop.index0] }}: {{ 'lacks ' ~ one.lacking.name if one.lacking else one.best.resource ~ '.' ~ one.best.signature }}
        {% endfor %}
tool: best
args:
  queries:
    - add a new kind of item, such as Bug
    - see who has been invited to the workspace
    - bring back an archived sprint
    - jot a sticky note
    - throw away a sticky note
    - file an intake request
    - list the files of an item
    # Community Edition has these settings, though not the paid editions' features and views.
    - project settings
    - turn on views for project
    # Neither asks for something new.
    - pending invites
    - module status
    - withdraw an invite
    - turn down an incoming request
    - who changed the due date

# The generic tools.
routines:
  # The arguments to send for a catalog method. Refuses v2 where there is none.
  _api_args:
    input: [resource, method, args?]
    steps:
      method: {let: "{{ describe(input.resource, input.method).method }}"}
      v2: {when: method.api == 'v2', use: _has_v2}
      no_v2:
        when: v2 is false
        fail: >-
          This Plane has no API v2. Use the task tools, or
          {% if method.counterpart %}the same call as {{ method.counterpart }}{% else %}plane_resources with api: "v1"{% endif %}.
      ids: {when: method.api == 'v1', use: _path_ids, args: "{{ input.args }}"}
    result: "{{ input.args | merge(ids) }}"

  # v1 wants UUIDs in its paths, so a name or a key is turned into one.
  _path_ids:
    input: [project?, workItem?, identifier?, intake?, state?, label?, cycle?, module?]
    steps:
      named:
        each: "{{ input | list }}"
        when: input[item] and not input[item] | matches('^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$')
        let: "{{ item }}"
      link: {when: "'project' in named", use: _web_link, args: {text: "{{ input.project | string }}"}}
      project: {when: "'project' in named", resolve: project, name: "{{ link.project or input.project }}"}
      here: {let: {project: "{{ project.id or input.project }}"}}
      issue: {when: "'workItem' in named", use: issue, args: {key: "{{ input.workItem | string }}"}}
      # Plane accepts a comment under the wrong project, and then never shows it.
      elsewhere:
        when: issue and issue.project.id != here.project | lower
        fail: "{{ issue.key }} is in the project {{ issue.project.identifier }}. Send that as project."
      key: {when: "'identifier' in named", use: _key, args: {text: "{{ input.identifier | string }}"}}
      request: {when: "'intake' in named", use: _intake_request, args: {key: "{{ input.intake | string }}"}}
      state: {when: "'state' in named", resolve: state, name: "{{ input.state }}", args: "{{ here }}"}
      label: {when: "'label' in named", resolve: label, name: "{{ input.label }}", args: "{{ here }}"}
      cycle: {when: "'cycle' in named", resolve: cycle, name: "{{ input.cycle }}", args: "{{ here }}"}
      module: {when: "'module' in named", resolve: module, name: "{{ input.module }}", args: "{{ here }}"}
    result:
      project: "{{ project.id }}"
      workItem: "{{ issue.id }}"
      identifier: "{{ key.key if key.key }}"
      intake: "{{ request.id }}"
      state: "{{ state.id }}"
      label: "{{ label.id }}"
      cycle: "{{ cycle and cycle.id }}"
      module: "{{ module and module.id }}"

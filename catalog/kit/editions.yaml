# Which edition this Plane is.
routines:
  # Its `edition`, as the catalog names them, and for Community Edition its `title`.
  _edition:
    steps:
      about: {call: v1.instance.retrieve, cache: 1h, catch: true}
      plane: {use: _edition_from}
    result: "{{ plane }}"

  # A Plane that does not call itself Community Edition may have anything.
  _edition_from:
    input: [about]
    steps:
      instance: {let: "{{ (about.value or {}).instance | default({}) }}"}
      community:
        when: instance.edition | default == 'PLANE_COMMUNITY'
        let:
          title: "{{ ('Community Edition ' ~ instance.current_version | default) | trim }}"
          edition: "{{ 'community' if instance.current_version | default | matches('^v?(0|1[.][0-3])[.]') else '1.4' }}"
    result: "{{ community or {'edition': 'paid', 'title': none} }}"

  # The same, and whether it has `v2`.
  _offer:
    steps:
      v2: {use: _has_v2}
      plane: {when: v2 is false, use: _edition, else: {let: {edition: paid, title: null}}}
    result: "{{ plane | merge(v2=v2 is not false) }}"

  # The same, from what earlier calls have learned. It sends nothing.
  _known_offer:
    steps:
      probe: {call: users.me, cache: 1h, send: false, catch: true}
      about: {call: v1.instance.retrieve, cache: 1h, send: false, catch: true}
      plane: {use: _edition_from}
    result: "{{ plane | merge(v2=probe.status != 404) }}"

# Item types and their custom fields, which only the paid editions have.
lookups:
  _type:
    input: {project: _id}
    call: v1.workspaces.projects.workItemTypes.list
    match: [row.id, row.name]
    cache: 5m

routines:
  # An item's `type`, and the custom `fields` that have a value, each with its `name` and `values`.
  _custom_fields:
    input: [issue]
    steps:
      types: {rows: _type, ids: "{{ issue.type_id }}"}
      properties:
        call: v1.workspaces.projects.workItemTypes.properties.list
        args: {type: "{{ issue.type_id }}"}
        cache: 5m
      fields:
        each: "{{ properties }}"
        as: property
        steps:
          # Plane answers 404 for a field without a value, and with a list for one that takes several.
          stored: {call: v1.workspaces.projects.workItems.propertyValues.retrieve, catch: [not_found]}
          values: {let: "{{ [stored.value] | flatten | pluck('value') | reject('none') }}"}
          people:
            when: values and property.relation_type | default == 'USER'
            use: _people_names
            args: {ids: "{{ values }}", project: "{{ project }}"}
          names: {let: "{{ property.options | default([]) | index('id', 'name') | merge(people) }}"}
        result:
          name: "{{ property.display_name }}"
          values: >-
            {{ values | named(names, '(set; see Plane)') if property.property_type in ['OPTION', 'RELATION', 'FILE']
               else values }}
    result:
      type: "{{ issue.type_id | named(types.names, '(another)') }}"
      fields: "{{ fields | selectattr('values') }}"

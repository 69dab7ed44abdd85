# The report of a call on many items.
routines:
  # Each of `results` has a `key`, `changes` and perhaps a `title` or `status`, and if it went wrong an `error`
  # and its `kind`. Gives `rows`, which are the `outcomes` that batch.j2 prints, the `first` key with each error, and
  # sentences on what is `incomplete`. Results with the same key make one row, whose changes are also called `made`.
  _batch_report:
    input: [results]
    steps:
      rows:
        each: "{{ results | unique(attribute='key', case_sensitive=true) }}"
        let: >-
          {{ item | merge(made=item.made | default(item.changes), error=item.error or none,
                          status=item.status | default(
                            'not_attempted' if item.kind == 'not_attempted' else 'failed' if item.error
                            else 'changed' if item.changes else 'unchanged')) }}
      sentences:
        let:
          - "{% from '_batch.j2' import failed %}{{ failed(rows) }}"
          - "{% from '_batch.j2' import waiting %}{{ waiting(rows) }}"
    result:
      rows: "{{ rows }}"
      first: "{{ rows | selectattr('error') | reverse | index('error', 'key') }}"
      incomplete: "{{ sentences | select }}"

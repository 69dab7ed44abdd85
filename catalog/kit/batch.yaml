# The report of a call on many items.
routines:
  # Each of `outcomes` has a `key`, `changes` and perhaps a `title` or `status`, and if it went wrong an `error`
  # and its `kind`. Gives `rows`, the `first` key with each error, and sentences on what is `incomplete`.
  # Outcomes with the same key make one row. `updated_issues.j2` prints any report, a line for each row.
  _batch_report:
    input: [outcomes]
    steps:
      rows:
        each: "{{ outcomes | unique(attribute='key', case_sensitive=true) }}"
        let: >-
          {{ item | merge(error=item.error or none, status=item.status | default(
               'not_attempted' if item.kind == 'not_attempted' else 'failed' if item.error
               else 'changed' if item.changes else 'unchanged')) }}
      waiting: {let: "{{ rows | where('kind', 'in', ['not_attempted', 'rate_limited']) }}"}
      failed: {let: "{{ rows | selectattr('error') | where('key', 'not in', waiting | pluck('key')) | pluck('key') }}"}
    result:
      rows: "{{ rows }}"
      first: "{{ rows | selectattr('error') | reverse | index('error', 'key') }}"
      incomplete:
        - >-
          {{ failed | length ~ ' of ' ~ rows | length ~ ' went wrong: ' ~ failed | map('cut', 40) | listed ~ '.'
             if failed }}
        - >-
          {{ waiting[-1].error ~ ' Then send only these again' ~ (', 50 at a time' if waiting | length > 50) ~ ': '
             ~ waiting | pluck('key') | listed ~ '.' if waiting }}

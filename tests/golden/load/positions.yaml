# The caret follows quoting, escapes, folding and wide characters.
tool: t
kit: |
  tools:
    t:
      description: A tool.
      steps:
        a: {let: "\u0061\t\"é緊\" \n{{ nowa }}"}
        b: {let: 'it''s {{ ''x'' ~ nowb }}'}
        c:
          when: >- # now
            now and
              now and nowc
          let: plain and
            folded {{ nowd }}
        d: {when: "{{ nowe }}", let: ["{{ now }}", "{{- nowf -}}"]}
      output: |2
          {% if now %}

          {{ nowg }}
        {% endif %}

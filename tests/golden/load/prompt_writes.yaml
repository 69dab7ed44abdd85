broken: true
prompt: p
kit: |
  prompts:
    p:
      description: A prompt.
      input: {key: key}
      steps: {posted: {use: comment, args: {html: Hello}}}
      output: "{{ postd }}"

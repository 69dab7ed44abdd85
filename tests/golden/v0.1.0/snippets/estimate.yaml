kit: |
  inputs:
    our_size: {enum: [small, large], description: Large is more than a day.}
  tools:
    plane_estimate:
      description: Adds up tasks.
      input:
        tasks: {items: {fields: {title: title, size?: {like: our_size, default: small}}}}
        note?: string
      output: "{{ input.tasks | where('size', '==', 'large') | length }} large. {{ input.note }}"
calls:
  - {tool: plane_estimate, args: {tasks: [{title: A, size: large}, {title: B}], note: Hi}}

# A page of 40,000 characters is read in parts, and cannot be replaced whole.
demo: {variants: [paid]}
kit: |
  tools:
    write_long_page:
      description: Writes a long page.
      steps:
        page:
          call: v1.workspaces.wiki.pages.create
          args: {data: {name: Long, description_html: "<p>{{ '字' * 40000 }}</p>"}}
      output: Written.
    end_of_page:
      description: The last line of a page's first part.
      steps:
        read: {use: _read_page, args: {title: Long}}
        rows: {let: []}
      input: {project?: project, offset?: integer}
      output: "{% set all %}{% include '_page.j2' %}{% endset %}{{ all | trim | lines | last }}"
tools: [paid, custom]
calls:
  - {tool: write_long_page, outside: true}
  - {tool: end_of_page}
  - {tool: plane_get_page, args: {page: Long, offset: 39990}}
  - {tool: plane_get_page, args: {page: Long, offset: 50000}}
  - {tool: plane_save_page, args: {page: Long, text: Short}}

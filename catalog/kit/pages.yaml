# Pages, which only the paid editions have in their API. Without a project, they are those of the workspace's wiki.
lookups:
  _page:
    input: [project?]
    use: _pages
    args: "{{ input }}"
    # Pages may share a title.
    match: [row.id, row.name, "row.name ~ ' (created ' ~ row.created_at ~ ')'"]

routines:
  _pages:
    input: [project?]
    steps:
      rows:
        when: project
        call: v1.workspaces.projects.pages.iterate
        else: {call: v1.workspaces.wiki.pages.iterate}
    result: "{{ rows }}"

  # A page by its title: its `row` and `html`, the `people` that it mentions, and its `text` as Markdown.
  _read_page:
    input: [title, project?]
    steps:
      page: {resolve: _page, name: "{{ title }}", args: {project: "{{ project }}"}}
      row:
        when: project
        call: v1.workspaces.projects.pages.retrieve
        else: {call: v1.workspaces.wiki.pages.retrieve}
      html: {let: "{{ row.description_html or '' }}"}
      people:
        when: html | mentions
        use: _people_names
        args: {ids: "{{ html | mentions }}", project: "{{ project }}"}
    result: {row: "{{ row }}", html: "{{ html }}", people: "{{ people }}", text: "{{ html | markdown(people) }}"}

  _create_page:
    input: [title, text?, project?]
    steps:
      pages: {use: _pages, args: {project: "{{ project }}"}}
      exists:
        when: title | fold in pages | pluck('name') | select | map('fold')
        fail: The page "{{ title | cut(80) }}" exists already. To change it, leave out create.
      data: {let: {name: "{{ title | trim }}", description_html: "{{ text | html(format='markdown') or '<p></p>' }}"}}
      row:
        when: project
        call: v1.workspaces.projects.pages.create
        args: {data: "{{ data }}"}
        else: {call: v1.workspaces.wiki.pages.create, args: {data: "{{ data }}"}}
    result: {title: "{{ data.name }}", changes: []}

  # Applies the inputs of plane_save_page to a page that exists. Gives its `title`, and the `changes`.
  _change_page:
    input: [given, project?]
    steps:
      old: {use: _read_page, args: {title: "{{ given.page }}", project: "{{ project }}"}}
      unseen:
        when: given.text and old.text | cut(15000) != old.text
        fail: The page is too long to have been read whole, so replacing it could lose text. Send append, or find.
      edited:
        when: given.append or given.find
        let: "{{ old.html | edit(append=given.append, find=given.find, replace=given.replace, people=old.people) }}"
      wanted:
        let:
          name: "{{ given.rename | trim }}"
          description_html: "{{ edited.html or given.text | html(format='markdown', old=old.html, people=old.people) }}"
      data: {let: "{{ wanted | unlike(old.row) }}"}
      sent:
        when: data.name | default or data.description_html | default
        steps:
          row:
            when: project
            call: v1.workspaces.projects.pages.update
            args: {page: "{{ old.row }}", data: "{{ data }}"}
            else: {call: v1.workspaces.wiki.pages.update, args: {page: "{{ old.row }}", data: "{{ data }}"}}
      text:
        when: data.description_html | default
        use: _description_change
        args: {old: "{{ old.html }}", new: "{{ data.description_html }}", people: "{{ old.people or {} }}"}
      title:
        when: data.name | default
        let:
          field: title
          old: "{{ old.row.name }}"
          new: "{{ data.name }}"
          text: 'title: "{{ old.row.name }}" → "{{ data.name }}"'
    result: {title: "{{ title.new or old.row.name }}", changes: ["{{ title }}", "{{ text }}"]}

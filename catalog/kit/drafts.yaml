# New text with its mentions and images, and attached files. A draft is checked whole before anything is written.
routines:
  # What the filter `edit` gives for `old` HTML and the options in `change`, with each @name of a member as a mention.
  # `people` names everyone whom it mentions. If it has `images`, its `html` is complete only after `_upload_images`.
  _draft:
    input: [project, change, old?, people?]
    steps:
      text_only: {let: "{{ (old or '') | edit(people=people, **change) }}"}
      rows: {when: text_only.unknown_names, rows: member, args: {project: "{{ project }}"}}
      members:
        each: "{{ rows }}"
        let:
          id: "{{ item.id }}"
          names: >-
            {{ [item.email | default, item.display_name, item.first_name ~ ' ' ~ item.last_name, item.first_name]
               | select }}
      tried: {each: "{{ text_only.files }}", file: "{{ item }}", catch: true}
      # Pasted Markdown often has relative paths, which stay text if they lead to no image.
      refused:
        each: "{{ tried }}"
        when: not item.value.is_image and item.item | matches('^(/|data:|[A-Za-z]:)')
        fail: >-
          {{ item.error or item.value.name ~ ' is not a PNG, JPEG, GIF or WebP image. Send it in attach instead.' }}
      images: {let: "{{ tried | selectattr('value.is_image') }}"}
      names: {let: "{{ rows.names | merge(people) }}"}
      edited:
        when: members or images
        let: "{{ (old or '') | edit(people=names, members=members, files=images | pluck('item'), **change) }}"
        else: {let: "{{ text_only }}"}
    result: "{{ edited | merge(people=names, images=images | pluck('value')) }}"

  # Uploads the images of a draft, and gives its finished HTML.
  # Community Edition answers 500 on its route for inline images, so each is an attachment too.
  _upload_images:
    input: [issue, draft]
    steps:
      ids: {use: _upload, args: {files: "{{ draft.images }}"}}
    result: "{{ draft.html | with_assets(ids) if ids else draft.html }}"

  # Completes an item that was created without the images of its `draft` and its `files`. Gives its row if that changed.
  _upload_to_new_item:
    input: [issue, draft?, files?]
    steps:
      html: {when: draft.images, use: _upload_images}
      row:
        when: html
        call: v1.workspaces.projects.workItems.update
        args: {data: {description_html: "{{ html }}"}}
        note: ""
      attached: {when: files, use: _upload}
    result: "{{ row }}"

  # Posts a draft as a comment.
  _post_draft:
    input: [issue, draft]
    steps:
      html: {use: _upload_images}
      posted: {use: comment}
    result: "{{ posted }}"

  # Attaches what `file` steps gave, and gives the attachments' ids.
  _upload:
    input: [issue, files]
    steps:
      uploads: {each: "{{ files }}", use: _upload_fields, args: {file: "{{ item }}"}}
      stored:
        each: "{{ files }}"
        call: v1.workspaces.projects.workItems.attachments.create
        args: {data: "{{ uploads[position - 1] }}"}
        upload: "{{ item }}"
        note: attached {{ item.name }} to {{ issue.key }}
      # A dry run has no ids.
      ids: {each: "{{ stored }}", let: "{{ item.asset_id | default('new') }}"}
    result: "{{ ids }}"

  # What Plane is told of a file before it is uploaded.
  _upload_fields:
    input: [file]
    steps:
      # Plane refuses a type that is not on its list, such as text/html.
      accepted:
        let:
          - ^(image/(png|jpeg|gif|webp|tiff|bmp)|video/(mp4|mpeg|webm|quicktime)|audio/(mpeg|ogg)|text/(plain|xml))$
          - ^application/(pdf|zip|gzip|x-tar|msword|vnd.openxmlformats-officedocument.*)$
    result:
      name: "{{ file.name }}"
      type: "{{ file.type if file.type | matches(accepted | join('|')) else 'application/octet-stream' }}"
      size: "{{ file.size }}"

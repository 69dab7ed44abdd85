- {tool: plane_list_comments, args: {key: ACME-130}}
- {tool: plane_list_comments, args: {key: ACME-130, offset: 3}}
- {tool: plane_list_comments, args: {key: ACME-130, offset: 4}}
- {tool: plane_add_comment, args: {key: ENG-3, text: "**Plain** <b>text</b>\n\n- two {{ lines }}"}}
- tool: plane_add_comment
  args: {key: ENG-3, format: markdown, text: "## Plan\n- [x] **Copy** <script>x</script>\n- [ ] [Switch](https://example.com)"}
- {tool: plane_list_comments, args: {key: ENG-3}}
- {tool: plane_add_comment, args: {key: ENG-3, text: " "}}
- {tool: plane_add_comment, args: {key: ENG-99, text: Hello}}

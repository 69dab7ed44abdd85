# A name of one member becomes a mention. The same letters as text read back differently, and each survives an edit.
- {tool: plane_add_comment, args: {key: ACME-116, text: "@Priya, ask @alex or @nobody about @types/node at a@example.com"}}
- {tool: plane_list_comments, args: {key: ACME-116}}
- {tool: plane_update_issue, args: {key: ACME-116, description: 'Ask @priya, not \@priya or `@priya`', format: markdown}}
- {tool: plane_update_issue, args: {key: ACME-116, description: '**Tell** @priya, not \@priya or `@priya`'}}
- {tool: plane_edit_description, args: {key: ACME-116, append: "@Alex Chen knows more"}}
- {tool: plane_create_issues, args: {project: ACME, items: [{title: Review, description: For @priya}]}}
- {tool: plane_update_issues, args: {keys: [ACME-116, ACME-122], comment: "@priya or @nobody?"}}
- {tool: plane_update_issues, args: {keys: [ACME-116, ACME-122], comment: "@priya or @nobody?"}}
- {tool: plane_update_issues, args: {keys: [ACME-116], comment: "![](/a.png)", format: markdown}}

- &fix {tool: plane_edit_comment, args: {key: ACME-130, comment: in review, text: Thanks. The fix is in review now.}}
- *fix
- {tool: plane_edit_comment, args: {key: ACME-130, comment: reproduce, text: Mine now.}}
- {tool: plane_edit_comment, args: {key: ACME-130, comment: no such words, text: Lost.}}
- {tool: plane_add_comment, args: {key: ACME-130, text: "The **fix** is merged.", format: markdown}}
- {tool: plane_edit_comment, args: {key: ACME-130, comment: the fix, text: Which?}}
- {tool: plane_edit_comment, args: {key: ACME-130, comment: last, text: "The **fix** is deployed."}}
- {tool: plane_edit_comment, args: {key: ACME-116, comment: last, text: None.}}
# The mention and the image survive.
- tool: plane_edit_comment
  key: samira
  args: {key: ACME-130, comment: on a phone, text: "@maya this is how it looks on a tablet:\n\n[image 4]"}

# Images in text and attached files. tests/suite/uploads.rs has the rules for files on disk.
- tool: plane_create_issue
  args:
    project: ACME
    title: Total is wrong
    description: "@priya see ![cart](data:image/gif;base64,R0lGODlhAQABAAAAACw=) and ![logo](docs/logo.png)"
    format: markdown
    attach: ["data:,total -3"]
- {tool: plane_get_issue, args: {key: ACME-138, include: [attachments]}}
- {tool: plane_add_comment, args: {key: ACME-116, text: "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)", format: markdown, attach: "data:,<html>"}, inline: true}
- {tool: plane_update_issue, args: {key: ACME-116, description: "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)", format: markdown}}
- {tool: plane_update_issue, args: {key: ACME-116, attach: "data:,log"}}
- {tool: plane_edit_description, args: {key: ACME-116, append: "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)"}}
- {tool: plane_create_issue, args: {project: ACME, title: Dry, description: "![](data:image/gif;base64,R0lGODlhAQABAAAAACw=)", format: markdown}, dry_run: true}
- {tool: plane_add_comment, args: {key: ACME-116, text: "![](data:,secret)", format: markdown}}
# A path that stood in the old text is not uploaded, even without its backslashes.
- {tool: plane_update_issue, args: {key: ACME-122, description: "![x](/tmp/secret.png)", format: text}}
- {tool: plane_update_issue, args: {key: ACME-122, description: "![x](/tmp/secret.png) Done.", format: markdown}}

# A text that repeats no marked-up line of the old one is plain, unless format says otherwise.
- {tool: plane_update_issue, args: {key: ACME-116, description: "# Not a heading\n<b>Nor bold</b>"}}
- {tool: plane_update_issue, args: {key: ACME-116, description: "# Goal\n\nDark <b>mode</b>", format: markdown}}
- {tool: plane_update_issue, args: {key: ACME-116, description: "# Goal\n\n- By **May**"}}
- {tool: plane_update_issue, args: {key: ACME-116, description: "- By **May**\n\n# Goal"}}
- {tool: plane_update_issue, args: {key: ACME-116, description: "# Goal", format: text}}
- {tool: plane_update_issue, args: {key: ACME-130, clear: [description]}}

demo: {variants: [paid]}
tools: [paid]
calls:
  - {request: POST /api/v1/workspaces/acme/pages/, body: {name: Rules, description_html: <p>Be kind.</p>, is_locked: true}}
  - {tool: plane_save_page, args: {page: rules, create: true, text: Again}}
  - {tool: plane_save_page, args: {page: Rulez, text: A typo}}
  - {tool: plane_save_page, args: {page: Rules, append: Locked}}
  - {tool: plane_save_page, args: {page: Rules}}
  - {tool: plane_save_page, args: {page: Rules, find: kind}}
  - {tool: plane_save_page, args: {page: Rules, text: One, append: Two}}
  - {tool: plane_save_page, args: {page: New, create: true, append: Two}}

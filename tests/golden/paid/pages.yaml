demo: {variants: [paid]}
tools: [paid]
calls:
  - {tool: plane_get_page, args: {project: ACME}}
  - tool: plane_save_page
    args: {project: ACME, page: Release plan, create: true, text: "## Dates\n\nFreeze on **Monday**.\n\nShip on Friday."}
  - {tool: plane_save_page, args: {project: ACME, page: release plan, find: Friday, replace: Thursday}}
  - {tool: plane_save_page, args: {project: ACME, page: release plan, append: "- [ ] Tell support", rename: Plan}}
  - {tool: plane_get_page, args: {project: ACME, page: plan}}
  - {tool: plane_get_page, args: {project: ACME, page: plan, offset: 34}}
  - {tool: plane_save_page, args: {project: ACME, page: Plan, text: "## Dates\n\nFreeze on **Tuesday**."}}
  - {tool: plane_save_page, args: {project: ACME, page: Plan, text: "## Dates\n\nFreeze on **Tuesday**."}}
  - {tool: plane_get_page, args: {project: ACME}}
  # The wiki
  - {tool: plane_save_page, args: {page: Plan, create: true}}
  - {tool: plane_get_page, args: {page: Plan}}
  - {tool: plane_save_page, args: {page: Plan, text: Hello}}
  - {tool: plane_get_page}

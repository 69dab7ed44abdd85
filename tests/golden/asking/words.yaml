# Words in any order and form, a phrase, a key, intake, held comments, and the nearest items when nothing matches.
calls:
  - {tool: plane_search_issues, args: {project: ACME, query: negative totals}}
  - {tool: plane_search_issues, args: {project: ACME, query: '"negative total"'}}
  - {tool: plane_search_issues, args: {project: ACME, query: voucher}}
  - {tool: plane_search_issues, args: {query: acme-116}}
  - {tool: plane_search_issues, args: {project: ENG, query: 文字化け 請求書}}
  - {tool: plane_query, args: {project: ACME, sql: "SELECT count(*) FROM comments"}}
  - {tool: plane_search_issues, args: {project: ACME, query: fix review}}
  - {tool: plane_search_issues, args: {project: ACME, query: transfer bank}}
  - {tool: plane_search_issues, args: {project: ACME, similar_to: A voucher makes the order total go below zero, limit: 2}}
  - {tool: plane_search_issues, args: {similar_to: ACME-130, limit: 2}}
  - {tool: plane_search_issues, args: {similar_to: ACME-9999}}
  - {tool: plane_search_issues, args: {project: ACME, cycle: next}}
  - {tool: plane_search_issues, args: {project: ACME, cycle: previous, count_by: state}}
  - {tool: plane_search_issues, args: {project: 3D, cycle: next}}
  - {tool: plane_create_issue, args: {project: ACME, title: "Applying a coupon: negative checkout total"}}
  - {tool: plane_create_issue, args: {project: ACME, title: Checkout needs a gift message}}

# similar_to takes a word that looks like a key, or a report that starts with a link, as text. It goes with no query.
- {tool: plane_search_issues, args: {project: ACME, similar_to: UTF-8, limit: 2}}
- {tool: plane_search_issues, args: {project: ACME, similar_to: "<origin>/acme/browse/ACME-116/ has a negative checkout total", limit: 2}}
- {tool: plane_search_issues, args: {project: ACME, similar_to: ACME-130, query: coupon}}

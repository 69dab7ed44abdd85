# Gita is a guest and Otto is deactivated. Plane lists both as members of ENG.
- {tool: plane_update_issue, args: {key: ENG-7, assignees: [gita]}}
- {tool: plane_update_issue, args: {key: ENG-7, assignees: [jose, otto], priority: low, module: Reliability, comment: Not posted.}}
- {tool: plane_update_issue, args: {key: ENG-7, add_assignees: [gita, otto]}}
- {tool: plane_update_issue, args: {key: ENG-5, assignees: [gita, jose]}}
# Otto was assigned before.
- {tool: plane_update_issue, args: {key: ENG-3, priority: low}}
- {tool: plane_update_issue, args: {key: ENG-3, add_assignees: [me]}}
- {tool: plane_update_issues, args: {keys: [ENG-2, ENG-4, ENG-10], add_assignees: [gita], priority: urgent}}
- {tool: plane_create_issue, args: {project: ENG, title: One, assignees: [otto, jose], cycle: current}}
- {tool: plane_create_issues, args: {project: ENG, items: [{title: Two, assignees: [gita], module: Reliability}, {title: Three}]}}
- {tool: plane_search_issues, args: {project: ENG, updated_since: 2027-01-06}}

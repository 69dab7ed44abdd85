# Plane has a hidden state of this name.
- {tool: plane_save_project, args: {project: ENG, states: [{name: Triage, group: unstarted}]}}
# A label is merged into one that the same call renames.
- {tool: plane_save_project, args: {project: ENG, labels: [{name: old}, {name: twin}]}, outside: true}
- &merge
  tool: plane_save_project
  args: {project: ENG, confirm: true, labels: [{name: old, rename: new}, {name: twin, merge_into: old}]}
- *merge
- {tool: plane_create_issues, args: {project: ENG, parent: Epic, items: [{title: Part}, {title: Epic}]}}
- {tool: plane_update_issues, args: {project: ENG, matching: "SELECT 'ACME-130' AS key", priority: low, expect: 1}}
- {tool: plane_list_intake, args: {project: ENG}, json: true}
- {tool: plane_link_issue, args: {key: ENG-1, url: "https://example.com/", title: A}, outside: true}
- {tool: plane_link_issue, args: {key: ENG-1, url: "https://example.com/", title: B}, json: true}
- {tool: plane_create_issues, args: {project: ENG, parent: ENG-1, items: [{title: ENG-1}, {title: Other}]}}
- {tool: plane_create_issues, args: {project: ENG, parent: Other, items: [{title: other}]}}

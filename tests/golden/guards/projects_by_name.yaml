# Keys, links, titles and suggestions. Both items called "Flaky test" are in ENG.
projects: [acme]
calls:
  - {tool: plane_list_projects}
  - {tool: plane_get_issue, args: {key: ENG-7}}
  - {tool: plane_get_issue, args: {key: <origin>/acme/browse/ENG-7/}}
  - {tool: plane_get_issue, args: {key: Flaky test}}
  - {tool: plane_list_states, args: {project: ENGG}}
  - {tool: plane_list_states, args: {project: d485bc1f-c365-4c4d-9311-764f9b2294e8}}
  - {tool: plane_list_projects, args: {slug: other}}
  - {tool: plane_create_issue, args: {project: ENG, title: New}}
  - {tool: plane_update_issues, args: {keys: [ENG-1, ENG-2, ENG-3, ACME-131], priority: low}}
  - {tool: plane_triage, args: {keys: [3D-3], decision: decline}}

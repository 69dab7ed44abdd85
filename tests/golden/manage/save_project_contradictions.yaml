# Entries that name nobody or contradict themselves write nothing.
- {tool: plane_save_project, args: {project: ACME, members: [{person: none}]}}
- {tool: plane_save_project, args: {project: ACME, cycles: [{name: New, start_date: 2027-03-14, end_date: 2027-03-01}]}}
- {tool: plane_save_project, args: {project: ACME, labels: [{name: bug, merge_into: backend, rename: defect}], confirm: true}}
- {tool: plane_save_project, args: {project: ACME, labels: [{name: bug, merge_into: bug}], confirm: true}}

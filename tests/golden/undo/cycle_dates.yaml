# Given both times of a cycle, Plane takes their dates for the user, who is in UTC, and moves them to the project's day.
# West of UTC that would put the old end a day late, and east of it the old start a day early.
- {request: "PATCH /api/v1/workspaces/acme/projects/${ACME}/", body: {timezone: America/New_York}}
- {request: "PATCH /api/v1/workspaces/acme/projects/${ENG}/", body: {timezone: Asia/Tokyo, cycle_view: true}}
- {tool: plane_save_project, args: {project: ACME, cycles: [{name: S, start_date: 2027-02-01, end_date: 2027-02-14}]}}
- {tool: plane_save_project, args: {project: ACME, cycles: [{name: S, start_date: 2027-03-01, end_date: 2027-03-14}]}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_list_cycles, args: {project: ACME}}
- {tool: plane_save_project, args: {project: ENG, cycles: [{name: S, start_date: 2027-02-01, end_date: 2027-02-14}]}}
- {tool: plane_save_project, args: {project: ENG, cycles: [{name: S, start_date: 2027-03-01, end_date: 2027-03-14}]}}
- {tool: plane_undo, args: {id: last}}
- {tool: plane_list_cycles, args: {project: ENG}}
# An undo of the undo brings March back.
- {tool: plane_undo, args: {id: last}}
- {tool: plane_list_cycles, args: {project: ENG}}

# The time to wait is Plane's own, however long.
replies: [{path: "*/projects/", status: 429, headers: {retry-after: 1795}}]
tool: plane_list_projects

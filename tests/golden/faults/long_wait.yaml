# A client would give up before this wait ended, so the call answers at once with the time to wait.
replies: [{path: "*/projects/", status: 429, headers: {retry-after: 58}}]
tool: plane_list_projects

# Priya's times are not UTC, and the reply says so. A decision on a request is shown in Plane's words.
replies:
  - path: "*/${ACME-116}/activities/"
    status: 200
    body:
      next_page_results: false
      results:
        - {id: 7d1f3b52-0c5e-4a57-9d53-5b1d0b6f2a10, created_at: "2027-01-06T17:30:00+05:30", actor: null, verb: "1",
           field: intake, old_value: Pending, new_value: Accepted, old_identifier: null, new_identifier: null}
key: priya
calls:
  - {tool: plane_add_comment, args: {key: ACME-116, text: Noted.}, outside: true}
  - {tool: plane_activity, args: {project: ACME}}
  - {tool: plane_get_issue, args: {key: ACME-116, include: [history]}}

# Data that trips a built-in tool gives a sentence, and none of the kit's source.
replies:
  - {method: GET, path: "*/users/me/", status: 200, body: {id: 7d1f3b52-0c5e-4a57-9d53-5b1d0b6f2a10}}
tool: plane_whoami

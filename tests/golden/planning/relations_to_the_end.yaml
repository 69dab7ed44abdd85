demo: {items: 30}
calls:
  - tool: plane_link_issue
    outside: true
    args:
      key: ACME-116
      relation: relates_to
      to: [BIG-1, BIG-2, BIG-3, BIG-4, BIG-5, BIG-6, BIG-7, BIG-8, BIG-9, BIG-10, BIG-11, BIG-12, BIG-13, BIG-14, BIG-15, BIG-16, BIG-17,
           BIG-18, BIG-19, BIG-20, BIG-21, BIG-22]
  - {tool: plane_get_issue, args: {key: ACME-116, include: [relations]}}
  - {tool: plane_get_issue, args: {key: ACME-116, include: [relations], skip: 20}}

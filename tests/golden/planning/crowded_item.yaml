demo: {items: 50}
calls:
  - tool: plane_update_issues
    args:
      parent: BIG-1
      keys: &others
        [BIG-2, BIG-3, BIG-4, BIG-5, BIG-6, BIG-7, BIG-8, BIG-9, BIG-10, BIG-11, BIG-12, BIG-13, BIG-14, BIG-15, BIG-16,
         BIG-17, BIG-18, BIG-19, BIG-20, BIG-21, BIG-22, BIG-23, BIG-24, BIG-25, BIG-26, BIG-27, BIG-28, BIG-29, BIG-30, BIG-31,
         BIG-32, BIG-33, BIG-34, BIG-35, BIG-36, BIG-37, BIG-38, BIG-39, BIG-40, BIG-41, BIG-42, BIG-43, BIG-44, BIG-45, BIG-46,
         BIG-47, BIG-48, BIG-49, BIG-50]
  - {tool: plane_link_issue, args: {key: BIG-1, relation: blocking, to: *others}}
  - {tool: plane_get_issue, args: {key: BIG-1, include: [children, relations]}}

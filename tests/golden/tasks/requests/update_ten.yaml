# At most 13 requests in a fresh process. Old items are reached from the start of the list, and scattered ones by key.
demo: {items: 5000}
requests: all
calls:
  - tool: plane_update_issues
    args: {target_date: 2027-06-01, keys: [BIG-1, BIG-2, BIG-3, BIG-4, BIG-5, BIG-6, BIG-7, BIG-8, BIG-9, BIG-10]}
  - tool: plane_update_issues
    args: {target_date: 2027-06-01, keys: [BIG-4991, BIG-4992, BIG-4993, BIG-4994]}
  - tool: plane_update_issues
    args: {target_date: 2027-06-01, keys: [BIG-3101, BIG-3102, BIG-3103, BIG-3104]}
  - tool: plane_update_issues
    args: {target_date: 2027-06-01, keys: [BIG-5, BIG-2500, BIG-3300]}

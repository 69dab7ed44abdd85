# Where a page has 100 rows, paging to the middle would cost more than asking for each key.
demo: {items: 1000, page_size: 100}
requests: all
tool: plane_update_issues
args: {target_date: 2027-06-01, keys: [BIG-450, BIG-451, BIG-452, BIG-453]}

# A long comment is cut with a mark, a removal is named, and the result has the same events whole.
- advance: 1w
- tool: plane_update_issue
  args:
    key: ACME-130
    remove_labels: [bug]
    comment: >-
      The total goes below zero only when the coupon is worth more than the basket, and the shipping is free. We will
      clamp it at zero, and keep what is left of the coupon for the next order. Until then, support should refund
      the difference by hand, and write to each customer who was charged a wrong amount. The list of those orders is in
      the shared folder, with the date, the coupon and the amount of each. Two of them were paid by bank transfer, and
      need the customer's account number first. The coupons of the spring sale are not affected, since each of them
      takes a share off the price, and none takes a fixed amount. We will look at the numbers again on Friday, and
      close this item if no new order has a wrong total.
  outside: true
- {tool: plane_create_issue, args: {project: ACME, title: Keep the rest of a coupon, assignees: []}, outside: true}
- {tool: plane_activity, args: {project: ACME}, json: true}

# Written back as it was read, nothing changes. With one line edited, every other block keeps its HTML.
- tool: plane_update_issue
  args:
    key: ACME-130
    description: |
      ## What happens

      With a fixed-amount voucher the total drops **below zero**. @alex.chen traced it to `cart.total()`; see [the runbook](https://example.com/runbook).

      [image 1]

      ## Steps

      1. Put one pair of socks in the cart
      2. Enter the code WINTER20

      | Cart | Total |
      | --- | --- |
      | €45.00 | €25.00 |
      | €8.50 | €-11.50 |

      > [!NOTE]
      > Only happens with a saved card.

      ```rust
      if total < 0 && !refund {
          return Err(Error::Negative);
      }
      ```

      - [x] Reproduce on staging
      - [ ] Write a regression test

      [image 2]

      [image 3]
- tool: plane_update_issue
  args:
    key: ACME-130
    description: |
      ## What happens

      With a fixed-amount voucher the total drops **below zero**. @alex.chen first traced it to `cart.total()`; see [the runbook](https://example.com/runbook).

      [image 1]

      ## Steps

      1. Put one pair of socks in the cart
      2. Enter the code WINTER20

      | Cart | Total |
      | --- | --- |
      | €45.00 | €25.00 |
      | €8.50 | €-11.50 |

      > [!NOTE]
      > Only happens with a saved card.

      ```rust
      if total < 0 && !refund {
          return Err(Error::Negative);
      }
      ```

      - [x] Reproduce on staging
      - [ ] Write a regression test

      [image 2]

      [image 3]
- {tool: plane_get_issue, args: {key: ACME-130}}

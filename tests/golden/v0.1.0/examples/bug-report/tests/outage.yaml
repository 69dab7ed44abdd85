kit: ../kit.yaml
tool: plane_report_bug
args:
  project: ACME
  title: The cart page is blank
  steps: [Add a product, Open the cart]
  expected: The cart lists the product.
  actual: The page is blank.
  impact: outage

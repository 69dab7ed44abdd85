# A status that the usual route takes is not sent to the other route too.
demo: {variants: [paid]}
tool: plane_triage
args: {keys: [ACME-135], decision: decline}

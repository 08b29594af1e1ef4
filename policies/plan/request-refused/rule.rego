# METADATA
# title: AWS will refuse a value that the provider sends
# description: >-
#   The plan is clean, but EKS, IAM, KMS or EC2 refuses a value on something that a cluster uses, so the apply stops.
# custom:
#   family: plan
#   level: error
package eksgate.rules.request_refused

# Its findings come from the constraints that name no other rule.

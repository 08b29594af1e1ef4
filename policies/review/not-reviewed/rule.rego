# METADATA
# title: The apply does something that nobody has reviewed
# description: >-
#   Under --approved, the plan has a finding, a change of access or an impact that the approved report lacks.
# custom:
#   family: review
#   level: error
package eksgate.rules.not_reviewed

# This rule compares the other rules' findings with an earlier report, so it runs after them, in internal/approval.

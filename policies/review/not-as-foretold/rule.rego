# METADATA
# title: After the apply, a cluster is not as the report foretold
# description: >-
#   eksgate verify finds another access, role, mode or version than the report gave, or a part that is not healthy.
# custom:
#   family: review
#   level: error
package eksgate.rules.not_as_foretold

# This rule compares the account with an earlier report, so it runs in internal/verify.

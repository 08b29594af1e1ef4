# METADATA
# description: The size of the policies that a cluster uses.
# custom:
#   types: [aws_iam_policy, aws_iam_role_policy, aws_iam_role]
#   links:
#     aws_iam_role_policy.role: aws_iam_role
#   backlinks:
#     aws_iam_role_policy.role: aws_iam_role
package eksgate.constraints.policy_size

import data.eksgate.document
import input.after

# METADATA
# title: it is over 6,144 characters
# custom:
#   attribute: policy
#   error: Cannot exceed quota for PolicySize
#   fix: >-
#     split it in two, or make it an inline policy, which may have 10,240. The community module for Karpenter has
#     enable_inline_policy
#   source: bench-iam/managed-policy-size
#   bad: {policy.Statement.0.Sid: {text_of: 6144}}
#   good: {policy.Statement.0.Sid: {text_of: 6000}}
policy_too_long contains verdict(after.policy, 0, 6144) if input.type == "aws_iam_policy"

# METADATA
# title: the inline policies of its role are over 10,240 characters
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Maximum policy size of 10240 bytes exceeded
#   fix: move some statements into managed policies
#   source: https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_iam-quotas.html
#   bad: {aws_iam_role_policy.app.policy.Statement.0.Sid: {text_of: 10240}}
#   good: {aws_iam_role_policy.app.policy.Statement.0.Sid: {text_of: 10000}}
inline_policies_too_long contains inline_verdict

inline_verdict := verdict(after.policy, siblings, 10240) if {
	input.type == "aws_iam_role_policy"
	siblings := sum([document.least_size(other.after.policy) |
		some other in input.links.role[0].named_by.aws_iam_role_policy
		[other.plan, other.address] != [input.plan, input.address]
		object.get(other.after, "name", 0) != object.get(after, "name", 1)
	])
} else := verdict(concat("", [block.policy | some block in after.inline_policy]), 0, 10240) if {
	input.type == "aws_iam_role"
}

# What an unknown part is taken to add, where the rest alone is within the limit. Most are ARNs.
typical_part := 50

verdict(text, others, limit) := {"why": $"{sized(text, others)}, without white space"} if {
	size(text) + others > limit
} else := {
	"why": $"{sized(text, others)}, and {parts} parts that are not known yet",
	"doubt": "those parts will take it past the limit, unless they are much shorter than an ARN",
} if {
	parts := strings.count(text, "(known after apply")
	(size(text) + others) + (parts * typical_part) > limit
	not has_room(text)
}

# A policy whose known parts are shorter than the one that it replaces is most likely that one, read late.
has_room(text) if size(text) < document.size(input.before.policy)

size(text) := document.size(text) if {
	not "policy" in input.derived
} else := document.least_size(text)

sized(text, others) := $"has {size(text)} characters" if {
	others == 0
} else := $"has {size(text)} characters beside the {others} of its role's other policies"

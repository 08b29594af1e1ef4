# METADATA
# description: The roles that a cluster uses, and their trust policies.
# custom:
#   types: [aws_iam_role]
package eksgate.constraints.iam_role

import data.eksgate.check
import data.eksgate.document
import input.after

statements contains statement if {
	some statement in document.statements
	statement.kind == "trust"
}

# METADATA
# title: its path is reserved
# custom:
#   attribute: path
#   error: are reserved for AWS Service Linked Roles
#   fix: choose another path
#   source: bench-iam/path-service-role-reserved
#   bad: {path: /aws-service-role/}
#   good: {path: /service-role/}
role_path_reserved contains $"has the path {after.path}" if startswith(after.path, "/aws-service-role/")

# METADATA
# title: its boundary is no policy
# custom:
#   attribute: permissions_boundary
#   error: '(CreateRole|PutRolePermissionsBoundary).*ARN \S+ is not valid'
#   fix: give the ARN of a managed policy
#   source: bench-iam/permissions-boundary-policy-arn
#   bad: {permissions_boundary: "arn:aws:iam::123456789012:role/boundary"}
#   good: {permissions_boundary: "arn:aws:iam::123456789012:policy/boundary"}
role_boundary_malformed contains $"has the boundary {after.permissions_boundary}" if {
	check.unlike(after.permissions_boundary, `^arn:[\w-]+:iam::[\w-]+:policy/`)
}

# METADATA
# title: its boundary is in another partition
# custom:
#   attribute: permissions_boundary
#   error: Invalid ARN partition
#   fix: take the partition from the data source aws_partition
#   source: bench-iam/policy-arn-partition
#   bad: {permissions_boundary: "arn:aws-cn:iam::aws:policy/ReadOnlyAccess"}
#   good: {permissions_boundary: "arn:aws:iam::aws:policy/ReadOnlyAccess"}
role_boundary_in_other_partition contains check.other_partition(after.permissions_boundary)

# METADATA
# title: its trust policy is over 2,048 characters
# custom:
#   attribute: assume_role_policy
#   error: Cannot exceed quota for ACLSizePerRole
#   doubt: that is a quota, which AWS may have changed for the account
#   fix: have the quota raised first, give each cluster a role of its own, or move to Pod Identity
#   source: https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_iam-quotas.html
#   bad: {assume_role_policy.Statement.0.Sid: {text_of: 2048}}
#   good: {assume_role_policy.Statement.0.Sid: {text_of: 1024}}
trust_too_long contains $"has a trust policy of at least {size} characters" if {
	size := document.least_size(after.assume_role_policy)
	size > 2048
	document.least_size(object.get(input, ["before", "assume_role_policy"], "")) <= 2048
}

# METADATA
# title: its trust policy names a resource
# custom:
#   attribute: assume_role_policy
#   error: Has prohibited field Resource
#   fix: take Resource out. A trust policy is about its own role
#   source: bench-iam/trust-policy-no-resource
#   bad: {assume_role_policy.Statement.0.Resource: "*"}
#   good: {assume_role_policy.Statement.0.Resource: null}
trust_with_resource contains document.fault(statement, "has a Resource") if {
	some statement in statements
	document.has(statement, "Resource")
}

# METADATA
# title: its trust policy names no principal
# custom:
#   attribute: assume_role_policy
#   error: Missing required field Principal
#   fix: say who may assume the role. Its permissions go into a policy of their own
#   source: https://docs.aws.amazon.com/IAM/latest/UserGuide/reference_policies_elements_principal.html
#   bad: {assume_role_policy.Statement.0.Principal: null}
#   good: {assume_role_policy.Statement.0.Principal: {Service: pods.eks.amazonaws.com}}
trust_without_principal contains document.fault(statement, "has no Principal") if {
	some statement in statements
	document.lacks(statement, "Principal")
}

# METADATA
# title: its trust policy allows what is no way to assume a role
# description: >-
#   An action of STS that is not listed here may be a new one.
# custom:
#   attribute: assume_role_policy
#   error: AssumeRole policy may only specify STS AssumeRole actions
#   fix: keep to sts:AssumeRole, sts:AssumeRoleWithWebIdentity, sts:TagSession and their like
#   source: bench-iam/trust-policy-action-sts-only
#   bad: {assume_role_policy.Statement.0.Action: "s3:GetObject"}
#   good: {assume_role_policy.Statement.0.Action: "sts:AssumeRole"}
trust_with_other_action contains document.fault(statement, $"allows {action}") if {
	some statement in statements
	statement.body.Effect == "Allow"
	some action in check.texts(document.listed(statement.body.Action))
	is_no_way_in(action)
}

is_no_way_in(action) if not startswith(lower(action), "sts:")

is_no_way_in(action) if action in {"sts:*", "sts:AssumeRoot", "sts:GetCallerIdentity", "sts:GetSessionToken"}

# METADATA
# title: its trust policy has a bare * as its principal
# custom:
#   attribute: assume_role_policy
#   error: AssumeRolepolicy contained an invalid principal
#   fix: name the principals under AWS, Service or Federated
#   source: bench-iam/trust-policy-principal-star-string
#   bad: {assume_role_policy.Statement.0.Principal: "*"}
#   good: {assume_role_policy.Statement.0.Principal: {Service: pods.eks.amazonaws.com}}
trust_with_bare_star contains document.fault(statement, "has the Principal *") if {
	some statement in statements
	statement.body.Principal == "*"
}

# METADATA
# title: its trust policy has a malformed AWS principal
# custom:
#   attribute: assume_role_policy
#   error: 'Invalid principal in policy: \W*AWS'
#   fix: name an account, a role or a user in full. For a pattern, name the account and put ArnLike on aws:PrincipalArn
#   source: bench-iam/trust-policy-aws-principal-format
#   bad: {assume_role_policy.Statement.0.Principal: {AWS: "arn:aws:iam::123456789012:role/ci-*"}}
#   good: {assume_role_policy.Statement.0.Principal: {AWS: "arn:aws:iam::123456789012:root"}}
trust_principal_malformed contains document.fault(statement, $"trusts {principal}") if {
	some statement in statements
	some principal in document.principals(statement, "AWS")
	check.unlike(principal, document.principal_form)
}

# METADATA
# title: its trust policy has a malformed service principal
# custom:
#   attribute: assume_role_policy
#   error: 'Invalid principal in policy: \W*SERVICE'
#   fix: name one service, such as pods.eks.amazonaws.com
#   source: bench-iam/trust-policy-service-principal
#   bad: {assume_role_policy.Statement.0.Principal.Service: pods.eks.amazon.org}
#   good: {assume_role_policy.Statement.0.Principal.Service: pods.eks.amazonaws.com}
trust_service_malformed contains document.fault(statement, $"trusts the service {service}") if {
	some statement in statements
	some service in document.principals(statement, "Service")
	check.unlike(service, `(?i)^[\w.-]+\.(amazon(aws)?\.com(\.cn)?|aws|internal|gov|uk|eu)$`)
}

# METADATA
# title: its trust policy names the role itself, which does not exist yet
# custom:
#   attribute: assume_role_policy
#   only: create
#   error: 'Invalid principal in policy: \W*AWS'
#   fix: name the account, and put ArnLike on aws:PrincipalArn with the role's ARN
#   source: bench-iam/trust-policy-aws-principal-format
#   bad: {assume_role_policy.Statement.0.Principal: {AWS: "arn:aws:iam::123456789012:role/app"}}
#   good: {assume_role_policy.Statement.0.Principal: {AWS: "arn:aws:iam::123456789012:role/ops"}}
trust_names_itself contains document.fault(statement, $"trusts {own}") if {
	own := concat("", ["arn:", input.partition, ":iam::", input.account, ":role", after.path, after.name])
	some statement in statements
	own in document.principals(statement, "AWS")
}

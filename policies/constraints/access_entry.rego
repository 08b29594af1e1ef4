# METADATA
# description: Access entries. Most go by the principal as the model has it, since that may be unknown in the plan.
# custom:
#   types: [aws_eks_access_entry]
package eksgate.constraints.access_entry

import data.eksgate.check
import data.eksgate.lib
import input.after
import input.cluster
import input.principal

# A second entry for a principal is access-entry-conflict, and its grant shows the one that is there already.
entry := input.grant if not is_second

is_second if {
	input.grant.action == "create"
	input.grant.before.status != "absent"
}

# METADATA
# title: it names an STS session
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: The principalArn parameter format is not valid
#   fix: name the role behind the session
#   source: eks/CreateAccessEntry
#   bad: {principal_arn: "arn:aws:sts::123456789012:assumed-role/ops/me"}
#   good: {principal_arn: "arn:aws:iam::123456789012:role/ops"}
entry_for_session contains session_fault if principal.kind == "session"

session_fault := {
	"why": "takes the ARN of the caller, which is an STS session and not a role",
	"fix": "take issuer_arn from aws_iam_session_context, which gives the role behind a session",
	"edits": [
		lib.add(entry, ["data", "aws_caller_identity", "runner"], []),
		lib.add(entry, ["data", "aws_iam_session_context", "runner"], [["arn", caller]]),
		lib.put(entry, "principal_arn", lib.ref("data.aws_iam_session_context.runner.issuer_arn")),
	],
} if {
	entry.from_caller
	caller := lib.ref("data.aws_caller_identity.runner.arn")
} else := {"why": "names an STS session, not a role", "fix": "name the role", "edits": looked_up}

default looked_up := []

# IAM knows the path that a session's ARN, or a short one, leaves out.
looked_up := [
	lib.add(entry, ["data", "aws_iam_role", lib.identifier(name)], [["name", name]]),
	lib.put(entry, "principal_arn", lib.ref($"data.aws_iam_role.{lib.identifier(name)}.arn")),
] if {
	name := split(principal.name, "/")[1]
}

# METADATA
# title: it names no IAM role or user
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: The principalArn parameter format is not valid
#   fix: give the full ARN of a role or user
#   source: eks/CreateAccessEntry
#   bad: {principal_arn: "arn:aws:iam::123456789012:group/ops"}
#   good: {principal_arn: "arn:aws:iam::123456789012:user/ops"}
entry_for_other_kind contains "names something that cannot sign in" if principal.kind == "other"

# METADATA
# title: it names a service-linked role
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: principalArn value of a Service Linked Role
#   fix: remove the entry. EKS makes those that its services need
#   source: bench-eks/accessentry-principal-arn-service-linked-role
#   bad: {principal_arn: "arn:aws:iam::123456789012:role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"}
#   good: {principal_arn: "arn:aws:iam::123456789012:role/ops"}
entry_for_service_linked_role contains "names a role under /aws-service-role/" if is_service_linked

is_service_linked if startswith(principal.name, "role/aws-service-role/")

# METADATA
# title: it names an SSO role without its path
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: The specified principalArn is invalid
#   fix: give the full ARN, with /aws-reserved/sso.amazonaws.com/
#   source: eks/CreateAccessEntry
#   bad: {principal_arn: "arn:aws:iam::123456789012:role/AWSReservedSSO_Admin_3f9a"}
#   good: {principal_arn: "arn:aws:iam::123456789012:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_3f9a"}
entry_for_short_sso_role contains {"why": "leaves the path out, as only aws-auth may", "edits": looked_up} if {
	is_short_sso
}

is_short_sso if startswith(principal.name, "role/AWSReservedSSO_")

# METADATA
# title: it names its principal under the wrong path
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: The specified principalArn is invalid
#   fix: give the full ARN
#   source: eks/CreateAccessEntry
#   both: {aws_iam_role.app.path: /teams/}
#   bad: {principal_arn: "arn:aws:iam::123456789012:role/app"}
#   good: {principal_arn: "arn:aws:iam::123456789012:role/teams/app"}
entry_for_wrong_path contains {
	"why": "names the principal under the wrong path",
	"fix": $"give the full ARN: {principal.namesake}",
	"edits": [lib.put(entry, "principal_arn", principal.namesake)],
} if {
	principal.namesake != ""
	not is_short_sso
}

# METADATA
# title: its principal will not exist
# custom:
#   attribute: principal_arn
#   rule: access-entry-invalid
#   error: The specified principalArn is invalid
#   fix: create the principal first, or remove the entry
#   source: eks/CreateAccessEntry
#   both: {aws_iam_role.app.before.name: app, principal_arn: "arn:aws:iam::123456789012:role/app"}
#   bad: {aws_iam_role.app: null}
#   good: {aws_iam_role.app.name: app}
entry_for_missing_principal contains {
	"causes": [lib.step(principal, "", $"IAM has no {principal.name}") | principal.origin == "live"],
	"why": $"names a {principal.kind} that will not exist",
	"fix": $"create the {principal.kind} first, or remove the entry",
} if {
	not principal.after.exists
	not principal.kind in {"session", "other"}
	principal.namesake == ""
	not is_short_sso
	not is_service_linked
}

is_for_nodes if entry.after.type != "STANDARD"

# METADATA
# title: it is for nodes, and names no role
# custom:
#   attribute: type
#   rule: access-entry-invalid
#   error: principalArn must be IAM role when using types
#   fix: use the type STANDARD, or a role
#   source: bench-eks/accessentry-node-type-requires-role
#   both: {principal_arn: "arn:aws:iam::123456789012:user/ops"}
#   bad: {type: EC2_LINUX}
#   good: {type: STANDARD}
entry_for_nodes_without_role contains $"is of type {entry.after.type}, which takes only a role" if {
	is_for_nodes
	principal.kind in {"user", "root"}
}

# METADATA
# title: it is for nodes, and names a role of another account
# custom:
#   attribute: type
#   rule: access-entry-invalid
#   error: principalArn must be from the same account as the cluster
#   fix: use a role of the cluster's account
#   source: bench-eks/accessentry-principal-arn-account
#   both: {principal_arn: "arn:aws:iam::210987654321:role/nodes"}
#   bad: {type: EC2_LINUX}
#   good: {type: STANDARD}
entry_for_nodes_of_other_account contains $"is of type {entry.after.type}, which takes no role of another account" if {
	is_for_nodes
	cluster.account != ""
	not principal.account_unknown
	not principal.account in {cluster.account, ""}
}

# METADATA
# title: it is for nodes, and has groups or a username
# custom:
#   attribute: kubernetes_groups
#   with: [user_name]
#   rule: access-entry-invalid
#   error: setting (kubernetesGroups|username) is not allowed when the type is
#   fix: leave kubernetes_groups and user_name unset
#   source: bench-eks/accessentry-node-type-forbids-groups
#   both: {kubernetes_groups: [workers]}
#   bad: {type: EC2_LINUX}
#   good: {type: STANDARD}
entry_for_nodes_with_identity contains {
	"why": $"sets groups or a username, which type {entry.after.type} does not take",
	"edits": [lib.unset(entry, "kubernetes_groups"), lib.unset(entry, "user_name")],
} if {
	is_for_nodes
	sets_identity
}

sets_identity if {
	entry.action in lib.adds
	[entry.after.groups, entry.after.username] != [[], ""]
}

sets_identity if {
	entry.action == "update"
	entry.after.groups != entry.before.groups
}

# METADATA
# title: a group has a reserved prefix
# custom:
#   attribute: kubernetes_groups
#   rule: access-entry-invalid
#   error: kubernetes group name \S+ is invalid
#   fix: drop the group. For system:masters, associate AmazonEKSClusterAdminPolicy with the scope cluster
#   source: bench-eks/accessentry-groups-reserved-prefix
#   bad: {kubernetes_groups: ["eks:ops"]}
#   good: {kubernetes_groups: [ops]}
entry_group_reserved contains {
	"why": $"asks for the reserved group {lib.listed(entry.reserved.groups)}",
	"edits": array.concat(
		[lib.put(entry, "kubernetes_groups", [g | some g in entry.after.groups; not g in entry.reserved.groups])],
		[edit | "system:masters" in entry.after.groups; some edit in lib.top_up(cluster, entry, lib.admin)],
	),
} if {
	not is_for_nodes
	count(entry.reserved.groups) > 0
}

# METADATA
# title: its username has a reserved prefix
# custom:
#   attribute: user_name
#   rule: access-entry-invalid
#   error: The username must not begin with
#   fix: leave it to EKS, or choose another
#   source: bench-eks/accessentry-username-reserved-prefix
#   bad: {user_name: "aws:ops"}
#   good: {user_name: ops}
entry_username_reserved contains {
	"why": "asks for a reserved username",
	"fix": $"leave it to EKS, or choose one that does not begin with {entry.reserved.prefix}",
	"edits": [lib.unset(entry, "user_name")],
} if {
	sends_username
	entry.reserved.prefix != ""
}

# METADATA
# title: its username has no colon before the session's name
# custom:
#   attribute: user_name
#   rule: access-entry-invalid
#   fix: put a colon before it, as in NAME:{{SessionName}}
#   source: eks/CreateAccessEntry
#   bad: {user_name: "ops-{{SessionName}}"}
#   good: {user_name: "ops:{{SessionName}}"}
entry_username_bare_session contains "lets the caller choose a part of the username" if {
	sends_username
	entry.reserved.bare_session
}

sends_username if {
	not is_for_nodes
	check.known(after.user_name)
	entry.after.username != entry.before.username
}

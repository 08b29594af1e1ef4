# METADATA
# description: The keys that a cluster uses, and their policies.
# custom:
#   types: [aws_kms_key, aws_kms_key_policy, aws_kms_replica_key]
package eksgate.constraints.kms_key

import data.eksgate.check
import data.eksgate.document
import input.after

# METADATA
# title: a statement of its policy names no principal
# custom:
#   attribute: policy
#   error: Policy contains a statement with no principal
#   fix: name a principal, or leave the statement out while its list is empty
#   source: bench-kms/key-policy-statement
#   bad: {policy.Statement.0.Principal: null}
#   good: {policy.Statement.0.Principal: {AWS: "123456789012"}}
key_statement_without_principal contains document.fault(statement, "has no Principal") if {
	some statement in document.statements
	document.lacks(statement, "Principal")
}

# METADATA
# title: a statement of its policy has no action
# custom:
#   attribute: policy
#   error: Missing required field Action
#   fix: list an action, or leave the statement out while its list is empty
#   source: bench-kms/key-policy-lockout
#   bad: {policy.Statement.0.Action: null}
#   good: {policy.Statement.0.Action: "kms:*"}
key_statement_without_action contains document.fault(statement, "has no Action") if {
	some statement in document.statements
	document.lacks(statement, "Action")
}

# METADATA
# title: its policy has a malformed principal
# custom:
#   attribute: policy
#   error: Policy contains a statement with one or more invalid principals
#   fix: name an account, a role or a user in full. For a pattern, name the account and put ArnLike on aws:PrincipalArn
#   source: bench-kms/key-policy-statement
#   bad: {policy.Statement.0.Principal.AWS: "arn:aws:iam::123456789012:group/admins"}
#   good: {policy.Statement.0.Principal.AWS: "arn:aws:iam::123456789012:root"}
key_principal_malformed contains document.fault(statement, $"names {principal}") if {
	some statement in document.statements
	some principal in document.principals(statement, "AWS")
	check.unlike(principal, document.principal_form)
}

# METADATA
# title: its policy lets nobody change it again
# custom:
#   attribute: policy
#   error: The new key policy will not allow you to update the key policy
#   fix: allow kms:PutKeyPolicy to the account, or to the role that runs Terraform
#   source: bench-kms/key-policy-lockout
#   bad: {policy.Statement.0.Action: ["kms:Encrypt", "kms:Decrypt"]}
#   good: {policy.Statement.0.Action: ["kms:Encrypt", "kms:Put*"]}
key_policy_locks_out contains "has a policy in which no statement allows kms:PutKeyPolicy" if {
	not after.bypass_policy_lockout_safety_check
	some doc in document.sent
	every statement in document.listed(doc.body.Statement) {
		is_object(statement)
		not may_allow_change(statement)
	}
}

may_allow_change(statement) if {
	statement.Effect != "Deny"
	some action in document.listed(object.get(statement, "Action", "*"))
	not rules_out_change(action)
}

rules_out_change(action) if {
	check.known(action)
	not regex.match(concat("", ["(?i)^", regex.replace(action, `[^\w:]`, ".*"), "$"]), "kms:PutKeyPolicy")
}

# METADATA
# title: its policy has a character beyond Latin-1
# custom:
#   attribute: policy
#   error: 'at ''policy'' failed to satisfy constraint: Member must satisfy regular expression'
#   fix: replace the character. It is often a typographic quote or dash
#   source: bench-kms/key-policy-charset
#   bad: {policy.Statement.0.Sid: root – all}
#   good: {policy.Statement.0.Sid: root - all}
key_character_unsupported contains $"has a policy with the character {character}" if {
	some doc in document.sent
	some character in regex.find_n(`[^\x00-\xff]`, doc.text, 1)
}

# METADATA
# title: it rotates, and is not for symmetric encryption
# custom:
#   attribute: enable_key_rotation
#   doubt: CloudFormation refuses this, but no refusal by KMS itself is on record
#   fix: turn enable_key_rotation off, or use the kind SYMMETRIC_DEFAULT
#   source: bench-kms/key-rotation
#   both: {enable_key_rotation: true}
#   bad: {customer_master_key_spec: RSA_2048}
#   good: {customer_master_key_spec: SYMMETRIC_DEFAULT}
key_rotation_unsupported contains $"rotates a key of the kind {after.customer_master_key_spec}" if {
	after.enable_key_rotation == true
	check.unlike(after.customer_master_key_spec, `^SYMMETRIC_DEFAULT$`)
}

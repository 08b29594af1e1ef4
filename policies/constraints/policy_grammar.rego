# METADATA
# description: IAM's grammar, for the policies of the roles that a cluster uses.
# custom:
#   types: [aws_iam_policy, aws_iam_role_policy, aws_iam_role]
package eksgate.constraints.policy_grammar

import data.eksgate.check
import data.eksgate.document

whole(doc, why) := {"attribute": doc.attribute, "why": $"has a policy {why}"}

# The statements that say what a role may do, as opposed to who may assume it.
grants contains statement if {
	some statement in document.statements
	statement.kind != "trust"
}

# METADATA
# title: a policy has a version that does not exist
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: set Version to 2012-10-17. It names the grammar, and is no date of yours
#   source: bench-iam/policy-version
#   bad: {policy.Version: "2024-01-01"}
#   good: {policy.Version: "2012-10-17"}
policy_version_unknown contains whole(doc, $"of the Version {doc.body.Version}") if {
	some doc in document.sent
	check.unlike(doc.body.Version, `^(2012|2008)-10-17$`)
}

# METADATA
# title: a managed policy is not of the version 2012-10-17
# custom:
#   attribute: policy
#   error: Policy document must be version 2012-10-17 or greater
#   fix: set Version to 2012-10-17
#   source: bench-iam/policy-version
#   bad: {policy.Version: null}
#   good: {policy.Version: "2012-10-17"}
policy_version_old contains whole(doc, "with no Version, or that of 2008") if {
	some doc in document.sent
	doc.kind == "managed"
	object.get(doc.body, "Version", "2008-10-17") == "2008-10-17"
}

# METADATA
# title: a policy has an element that IAM does not know
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: keep to Version, Id and Statement, in that letter case
#   source: bench-iam/policy-unknown-toplevel-field
#   bad: {policy.Comment: orders}
#   good: {policy.Id: orders}
policy_element_unknown contains whole(doc, $"with the element {name}") if {
	some doc in document.sent
	some name in (object.keys(doc.body) - {"Version", "Id", "Statement"})
}

# METADATA
# title: a policy has no statement
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: add a statement, or create the policy only when there is one
#   source: bench-iam/policy-statement-required
#   bad: {policy.Statement: []}
#   good: {policy.Statement: [{Effect: Allow, Action: "s3:ListBucket", Resource: "*"}]}
policy_without_statement contains whole(doc, "with no Statement") if {
	some doc in document.sent
	object.get(doc.body, "Statement", []) in {[], null}
}

# METADATA
# title: a policy has a character beyond Latin-1
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   fix: replace the character. It is often a typographic quote or dash
#   source: iam/CreatePolicy
#   bad: {policy.Statement.0.Resource: "arn:aws:s3:::orders–eu"}
#   good: {policy.Statement.0.Resource: "arn:aws:s3:::orders-eu"}
policy_character_unsupported contains whole(doc, $"with the character {character}") if {
	some doc in document.sent
	some character in regex.find_n(`[^\x00-\xff]`, doc.text, 1)
}

# METADATA
# title: a statement has an element that IAM does not know
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: spell it as IAM does, such as Action and Resource
#   source: bench-iam/policy-statement-unknown-field
#   bad: {policy.Statement.0.Conditions: {Bool: {"aws:SecureTransport": "true"}}}
#   good: {policy.Statement.0.Condition: {Bool: {"aws:SecureTransport": "true"}}}
statement_element_unknown contains document.fault(statement, $"has the element {name}") if {
	some statement in document.statements
	some name, _ in statement.body
	check.unlike(name, `^(Sid|Effect|Condition|(Not)?(Action|Resource|Principal))$`)
}

# METADATA
# title: a statement has no effect
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: set Effect to Allow or Deny
#   source: bench-iam/policy-effect-required
#   bad: {policy.Statement.0.Effect: null}
#   good: {policy.Statement.0.Effect: Allow}
statement_without_effect contains document.fault(statement, "has no Effect") if {
	some statement in document.statements
	not statement.body.Effect
}

# METADATA
# title: the effect of a statement is neither Allow nor Deny
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: The policy failed legacy parsing
#   fix: set Effect to Allow or Deny, in that letter case
#   source: bench-iam/policy-effect-case
#   bad: {policy.Statement.0.Effect: allow}
#   good: {policy.Statement.0.Effect: Allow}
statement_effect_malformed contains document.fault(statement, $"has the Effect {statement.body.Effect}") if {
	some statement in document.statements
	check.unlike(statement.body.Effect, `^(Allow|Deny)$`)
}

# METADATA
# title: the ID of a statement is not alphanumeric
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Statement IDs \(SID\) must be alpha-numeric
#   fix: keep the Sid to letters and digits
#   source: bench-iam/policy-sid-format
#   bad: {policy.Statement.0.Sid: read-orders}
#   good: {policy.Statement.0.Sid: ReadOrders}
statement_id_malformed contains document.fault(statement, "has other characters in its Sid") if {
	some statement in grants
	check.unlike(statement.body.Sid, `^[0-9A-Za-z]*$`)
}

# METADATA
# title: two statements have one ID
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Statement IDs \(SID\) in a single policy must be unique
#   fix: give each statement a Sid of its own, or none
#   source: bench-iam/policy-duplicate-sid
#   both: {policy.Statement.0.Sid: Read, policy.Statement.1: {Effect: Allow, Action: "s3:ListBucket", Resource: "*"}}
#   bad: {policy.Statement.1.Sid: Read}
#   good: {policy.Statement.1.Sid: List}
statement_id_repeated contains whole(doc, $"with the Sid {id} twice") if {
	some doc in document.sent
	doc.kind != "trust"
	ids := sort(check.texts([statement.Sid | some statement in doc.body.Statement; statement.Sid != ""]))
	some i, id in ids
	ids[i + 1] == id
}

# METADATA
# title: a statement that grants permissions names a principal
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Policy document should not specify a principal
#   fix: take Principal out. Who may assume a role goes into its assume_role_policy
#   source: bench-iam/identity-policy-no-principal
#   bad: {policy.Statement.0.Principal: {Service: ec2.amazonaws.com}}
#   good: {policy.Statement.0.Principal: null}
statement_with_principal contains document.fault(statement, $"has a {element}") if {
	some statement in grants
	some element in ["Principal", "NotPrincipal"]
	document.has(statement, element)
}

# METADATA
# title: a statement has no action
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Policy statement must contain actions
#   fix: list an action, or leave the statement out while its list is empty
#   source: bench-iam/policy-action-required
#   bad: {policy.Statement.0.Action: []}
#   good: {policy.Statement.0.Action: ["s3:GetObject"]}
statement_without_action contains document.fault(statement, "has no Action") if {
	some statement in grants
	document.lacks(statement, "Action")
}

# METADATA
# title: a statement has no resource
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Policy statement must contain resources
#   fix: list a resource, or leave the statement out while its list is empty
#   source: bench-iam/policy-statement-resource-required
#   bad: {policy.Statement.0.Resource: null}
#   good: {policy.Statement.0.Resource: "*"}
statement_without_resource contains document.fault(statement, "has no Resource") if {
	some statement in grants
	document.lacks(statement, "Resource")
}

# METADATA
# title: a statement has an element beside its negation
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: keep one of the two, and put the exception into a statement that denies
#   source: bench-iam/policy-exclusive-fields
#   bad: {policy.Statement.0.NotAction: "s3:DeleteObject"}
#   good: {policy.Statement.0.NotAction: null}
statement_with_negation contains document.fault(statement, $"has both {element} and Not{element}") if {
	some statement in document.statements
	some element in ["Action", "Resource"]
	document.has(statement, element)
	document.has(statement, $"Not{element}")
}

# Nearly every action and resource is sound, so one cheap test picks out those that the entries below look at.
odd_actions contains [statement, action] if {
	some statement in grants
	some action in document.unlike(statement, "Action", `^(\*|[\w-]+:[^:]*)$`)
}

# METADATA
# title: an action names no service
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Actions/Conditions must be prefaced by a vendor
#   fix: write it as SERVICE:ACTION
#   source: bench-iam/policy-action-format
#   bad: {policy.Statement.0.Action: GetObject}
#   good: {policy.Statement.0.Action: "s3:GetObject"}
action_without_service contains document.fault(statement, $`has the action "{action}"`) if {
	some [statement, action] in odd_actions
	not contains(action, ":")
}

# METADATA
# title: an action has more than one colon
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Actions/Condition can contain only one colon
#   fix: write it as SERVICE:ACTION, and list each action by itself
#   source: bench-iam/policy-action-single-colon
#   bad: {policy.Statement.0.Action: "s3:GetObject, s3:PutObject"}
#   good: {policy.Statement.0.Action: ["s3:GetObject", "s3:PutObject"]}
action_with_colons contains document.fault(statement, $"has the action {action}") if {
	some [statement, action] in odd_actions
	strings.count(action, ":") > 1
}

# METADATA
# title: the service of an action has a wildcard
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Action vendors .* must not contain wildcards
#   fix: name each service in full
#   source: bench-iam/policy-action-vendor-wildcard
#   bad: {policy.Statement.0.Action: "*:Describe*"}
#   good: {policy.Statement.0.Action: "ec2:Describe*"}
action_service_wildcard contains document.fault(statement, $"has the action {action}") if {
	some [statement, action] in odd_actions
	regex.match(`^[^:]*[*?][^:]*:`, action)
}

resources contains [statement, resource] if {
	some statement in grants
	some resource in document.unlike(statement, "Resource", `^(\*$|\$\{)`)
}

# METADATA
# title: a resource is no ARN
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: must be in ARN format or
#   fix: give the resource's arn, and not its name or id
#   source: bench-iam/policy-resource-format
#   bad: {policy.Statement.0.Resource: orders/*}
#   good: {policy.Statement.0.Resource: "arn:aws:s3:::orders/*"}
resource_not_arn contains document.fault(statement, $`has the resource "{resource}"`) if {
	some [statement, resource] in resources
	not startswith(resource, "arn:")
}

# METADATA
# title: a resource is in another partition
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Partition \S+ is not valid for resource
#   fix: take the partition from the data source aws_partition
#   source: bench-iam/policy-resource-partition
#   bad: {policy.Statement.0.Resource: "arn:aws-cn:s3:::orders"}
#   good: {policy.Statement.0.Resource: "arn:*:s3:::orders"}
resource_in_other_partition contains document.fault(statement, check.other_partition(resource)) if {
	some [statement, resource] in resources
}

# METADATA
# title: the service of a resource has a wildcard
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: Resource vendor must be fully qualified
#   fix: name the service in full, or give * alone as the resource
#   source: bench-iam/policy-resource-service-wildcard
#   bad: {policy.Statement.0.Resource: "arn:aws:*:::orders"}
#   good: {policy.Statement.0.Resource: "arn:aws:s3:::orders*"}
resource_service_wildcard contains document.fault(statement, $"has the resource {resource}") if {
	some [statement, resource] in resources
	regex.match(`^arn:[^:$]*:[^:]*[*?][^:]*:[^:]*:[^:]*:`, resource)
}

# METADATA
# title: the ARN of a global resource has a region
# description: >-
#   S3's access points, jobs and the like do have a region. Their paths have a slash, as those of objects do.
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: can not contain region information
#   fix: leave the region empty, as in arn:aws:s3:::BUCKET and arn:aws:iam::ACCOUNT:role/NAME
#   source: bench-iam/policy-resource-global-service-arn
#   bad: {policy.Statement.0.Resource: "arn:aws:iam:us-east-1:123456789012:role/app"}
#   good: {policy.Statement.0.Resource: "arn:aws:iam::123456789012:role/app"}
resource_with_region contains document.fault(statement, $"has the resource {resource}") if {
	some [statement, resource] in resources
	regex.match(`^arn:[\w-]+:((iam|route53):[a-z][\w-]+:|s3:[a-z][\w-]+:\d*:[\w.-]+$)`, resource)
}

# METADATA
# title: the ARN of a bucket has an account
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: cannot contain an account id
#   fix: write it as arn:aws:s3:::BUCKET
#   source: bench-iam/policy-resource-global-service-arn
#   bad: {policy.Statement.0.Resource: "arn:aws:s3::123456789012:orders"}
#   good: {policy.Statement.0.Resource: "arn:aws:s3:::orders"}
resource_bucket_with_account contains document.fault(statement, $"has the resource {resource}") if {
	some [statement, resource] in resources
	regex.match(`^arn:[\w-]+:s3::\d+:[\w.-]+$`, resource)
}

conditions contains {"statement": statement, "operator": operator, "values": document.listed(values)} if {
	some statement in document.statements
	some operator, tests in statement.body.Condition
	some values in tests
}

operator_form := concat("", [
	`(?i)^(For(AllValues|AnyValue):)?(Null|(String(Not)?(Equals(IgnoreCase)?|Like)|Bool|BinaryEquals|(Not)?IpAddress|`,
	`Arn(Not)?(Equals|Like)|(Numeric|Date)((Not)?Equals|(Less|Greater)Than(Equals)?))(IfExists)?)$`,
])

# METADATA
# title: a condition has an operator that does not exist
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: use one of IAM's operators, such as StringEquals or StringLike
#   source: bench-iam/policy-condition-operator
#   bad: {policy.Statement.0.Condition: {StringEqual: {"aws:PrincipalTag/team": ops}}}
#   good: {policy.Statement.0.Condition: {StringEquals: {"aws:PrincipalTag/team": ops}}}
condition_operator_unknown contains document.fault(statement, $"has the operator {operator}") if {
	some statement in document.statements
	some operator, _ in statement.body.Condition
	check.unlike(operator, operator_form)
}

# METADATA
# title: the value of a condition is an object
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: Syntax errors in policy
#   fix: give each key a text or a list of texts
#   source: bench-iam/policy-condition-value-type
#   bad: {policy.Statement.0.Condition: {StringEquals: {"aws:PrincipalTag": {team: ops}}}}
#   good: {policy.Statement.0.Condition: {StringEquals: {"aws:PrincipalTag/team": ops}}}
condition_value_nested contains document.fault(condition.statement, $"nests an object in {condition.operator}") if {
	some condition in conditions
	some value in condition.values
	is_object(value)
}

# The values of the conditions whose operator has a word in it, but for those with a policy variable.
operands(word) := {[condition.statement, value] |
	some condition in conditions
	contains(condition.operator, word)
	some value in check.texts(condition.values)
	not contains(value, "${")
}

# METADATA
# title: a condition on an address has no address
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: The policy failed legacy parsing
#   fix: give an IP address or a range
#   source: bench-iam/policy-condition-ip-value
#   bad: {policy.Statement.0.Condition: {IpAddress: {"aws:SourceIp": vpn.example.com}}}
#   good: {policy.Statement.0.Condition: {IpAddress: {"aws:SourceIp": [52.1.1.1, 52.1.2.0/24]}}}
condition_address_malformed contains document.fault(statement, $"compares an address with {value}") if {
	some [statement, value] in operands("IpAddress")
	not net.cidr_is_valid(value)
	not net.cidr_is_valid($"{value}/32")
}

# METADATA
# title: a condition on an ARN has no ARN
# custom:
#   attribute: policy
#   with: [inline_policy]
#   error: The policy failed legacy parsing
#   fix: give an ARN, or use StringLike
#   source: bench-iam/policy-condition-arn-value
#   bad: {policy.Statement.0.Condition: {ArnLike: {"aws:SourceArn": prod}}}
#   good: {policy.Statement.0.Condition: {ArnLike: {"aws:SourceArn": "arn:aws:eks:*:*:cluster/prod"}}}
condition_arn_malformed contains document.fault(statement, $"compares an ARN with {value}") if {
	some [statement, value] in operands("Arn")
	statement.kind != "trust"
	check.unlike(value, `^arn:|\*`)
}

# METADATA
# title: a condition on a number has no number
# custom:
#   attribute: policy
#   with: [assume_role_policy, inline_policy]
#   error: The policy failed legacy parsing
#   fix: give a number
#   source: bench-iam/policy-condition-numeric-value
#   bad: {policy.Statement.0.Condition: {NumericLessThan: {"aws:MultiFactorAuthAge": 1h}}}
#   good: {policy.Statement.0.Condition: {NumericLessThan: {"aws:MultiFactorAuthAge": "3600"}}}
condition_number_malformed contains document.fault(statement, $"compares a number with {value}") if {
	some [statement, value] in operands("Numeric")
	check.unlike(value, `^[-+.\deE]+$`)
}

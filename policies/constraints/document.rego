# METADATA
# description: The policy documents of a request, for the constraints of IAM and KMS.
package eksgate.document

import data.eksgate.check

# Each document that is sent, with its attribute and its kind: managed, inline, trust or key.
sent contains {"attribute": attribute, "kind": _kind(attribute), "text": text, "body": parsed(text)} if {
	some [attribute, text] in _texts(input.after)
	not [attribute, text] in _texts(object.get(input, "before", {}))
}

_texts(values) := {[attribute, values[attribute]] | some attribute in ["policy", "assume_role_policy"]} | {pair |
	some block in values.inline_policy
	pair := ["inline_policy", block.policy]
}

_kind(attribute) := "trust" if {
	attribute == "assume_role_policy"
} else := "key" if {
	startswith(input.type, "aws_kms_")
} else := "managed" if {
	input.type == "aws_iam_policy"
} else := "inline"

parsed(text) := body if {
	is_string(text)
	json.is_valid(text)
	body := json.unmarshal(text)
	is_object(body)
}

# An element that can be one value or a list of them.
listed(value) := value if is_array(value)

else := [value]

# Each statement that is sent, with a name for it.
statements contains {"attribute": doc.attribute, "kind": doc.kind, "name": _name(body), "body": body} if {
	some doc in sent
	some body in listed(doc.body.Statement)
	is_object(body)
}

_name(body) := $"the statement {body.Sid}" if {
	check.known(body.Sid)
	body.Sid != ""
} else := "a statement"

# The known texts under an element or its negation, such as Action and NotAction, that do not fit a pattern.
unlike(statement, element, pattern) := [text |
	some name in [element, $"Not{element}"]
	some text in listed(statement.body[name])
	is_string(text)
	not regex.match(pattern, text)
	check.known(text)
]

lacks(statement, element) if {
	every name in [element, $"Not{element}"] {
		object.get(statement.body, name, []) == []
	}
}

# An element that is sure to be there.
has(statement, element) if {
	check.given(statement.body[element])
	statement.body[element] != []
}

principals(statement, kind) := check.texts(listed(statement.body.Principal[kind]))

fault(statement, why) := {"attribute": statement.attribute, "why": $"has {statement.name}, which {why}"}

# An AWS principal is everyone, an account, or one role, user or session. The last is the ID of a deleted one.
principal_form := `^(\*|[\d-]{12,14}|arn:[\w-]+:(iam|sts)::\w+:(root|(role|user|[a-z]+-(role|user))/[^*]*[^*\s])|A\w+)$`

# IAM counts no white space. An unknown part counts for nothing here, so that this is the least that it can be.
size(text) := count(regex.replace(text, `\s|\(known ?after ?apply[^)]*\)`, ""))

# The same for a document that was worked out, which a provider may write more briefly.
least_size(text) := size(regex.replace(lone_items_bare, `"\w+":(""|\[\]),?`, "")) if {
	lone_items_bare := regex.replace(regex.replace(text, `\s`, ""), `\[("[^"]*")\]`, "$1")
}

# Whether a role's trust policy is sure to keep a service out. The service is the start of its name, such as ec2.
distrusts(role, service) if {
	every statement in listed(parsed(role.after.assume_role_policy).Statement) {
		is_object(statement)
		not _may_admit(statement, service)
	}
}

_may_admit(statement, service) if {
	statement.Effect != "Deny"
	_may_name(statement, service)
	some action in listed(object.get(statement, "Action", "*"))
	not check.unlike(action, `(?i)^sts:assumerole$|\*`)
}

_may_name(statement, _) if not is_object(object.get(statement, "Principal", "*"))

_may_name(statement, service) if {
	some kind, names in statement.Principal
	not kind in {"AWS", "Federated"}
	some name in listed(names)
	not check.unlike(name, $`^({service}\.|\*)`)
}

_may_name(statement, _) if "*" in listed(statement.Principal.AWS)

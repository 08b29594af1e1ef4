# METADATA
# description: What the tests of the built-in rules share. It is not built into eksgate.
package eksgate.testing

# The model of a case in testdata/plans: of its plan, of its several plans, or of the output of its failed plan.
plan(name) := _model($"{name}/plan.json")

plans(name) := _model($"{name}/plans")

output(name) := _model($"{name}/plan.log")

# regal ignore:function-arg-return
_model(path) := eksgate.model($"../../testdata/plans/{path}")

# The model of a case, changed into one that no plan gives. Each key of the changes is a principal's name, "eks",
# or "cluster", "provider" or "plan" for the first of those. Under it, dotted paths map to their new values,
# and a path that ends in "-" appends. A subject or path that is not there leaves the result undefined.
edited(name, changes) := json.patch(eks, operations) if {
	eks := plan(name)
	roots := {subject: _root(eks, subject) | some subject, _ in changes}
	count(roots) == count(changes)
	operations := [operation |
		some subject, root in roots
		some path, value in changes[subject]
		some operation in _operations(concat("/", array.concat(root, split(path, "."))), value)
	]
}

_root(_, "eks") := [""]

_root(_, subject) := ["", $"{subject}s", "0"] if subject in {"cluster", "provider", "plan"}

_root(eks, subject) := ["", "clusters", "0", "principals", $"{i}"] if {
	some i, principal in eks.clusters[0].principals
	principal.name == subject
}

# A new address brings its parts with it.
_operations(path, value) := [{"op": "add", "path": path, "value": value}] if {
	endswith(path, "/-")
} else := array.concat([{"op": "replace", "path": path, "value": value}], [operation |
	endswith(path, "/address")
	some field, part in _parts(value)
	operation := {"op": "add", "path": concat("", [trim_suffix(path, "address"), field]), "value": part}
])

# The parts of the address of a managed resource in the root module, or of none.
_parts(address) := {"type": type, "mode": mode, "block_name": name, "instance_key": key, "module_calls": []} if {
	[_, type, name, key] := regex.find_all_string_submatch_n(`^(\w*)\.?([\w-]*)(.*)$`, address, 1)[0]
	mode := {true: "", false: "managed"}[address == ""]
}

# The results of a rule's package, each with its kind: deny, warn or note, followed by "existing" if it is.
findings(rule) := {object.union(result, {"kind": _kind(kind, result)}) |
	some kind in ["deny", "warn", "note"]
	some result in rule[kind]
}

_kind(kind, result) := $"{kind} existing" if {
	result.existing
} else := kind

# The findings are exactly these, each as [kind, principal's name, address].
are(found, wanted) if {
	count(found) == count(wanted)
	{_summary(finding) | some finding in found} == {summary | some summary in wanted}
} else := false if {
	# regal ignore:print-or-trace-call
	print("found", [_summary(finding) | some finding in found])
}

_summary(finding) := [
	finding.kind,
	regex.replace(object.get(finding, "principal", ""), `^.*:`, ""),
	object.get(finding, "address", ""),
]

# The words are in the message, chain, fix or HCL of a finding.
mention(found, words) if {
	some finding in found
	some text in _texts(finding)
	contains(text, words)
} else := false if {
	# regal ignore:print-or-trace-call
	print("found", [_texts(finding) | some finding in found])
}

_texts(finding) := array.flatten([
	[text | some text in object.filter(finding, {"msg", "fix"})],
	[step.text | some step in finding.chain],
	rendered(finding),
])

# The HCL that a finding's edits are shown as.
rendered(finding) := _hcl(object.get(finding, "edits", []))

# regal ignore:function-arg-return
_hcl(edits) := eksgate.hcl(edits)

# The rest builds parts of a model, for edited to put in.
arn(name) := $"arn:aws:iam::123456789012:{name}"

resource(address, action) := object.union(_parts(address), {
	"plan": "plan.json", "address": address, "module": "", "action": action, "origin": "plan",
	"create_first": false, "imported": false, "vanished": false, "replace_paths": [], "trace": [],
})

_held(address, action) := object.union(resource(address, action), {
	"resources": [resource(address, action)],
	"before": action != "create",
	"after": action != "delete",
})

# One object that is destroyed as TYPE.old and created as TYPE.new.
readdressed(type) := [resource($"{type}.old", "delete"), resource($"{type}.new", "create")]

use(kind, address, action) := object.union(_held(address, action), {"kind": kind, "name": "extra", "windows": false})

iam_policy(name, action) := object.union(_held("aws_iam_role_policy_attachment.extra", action), {
	"arn": arn($"policy/{name}"), "name": name,
	"aws_managed": startswith(name, "Amazon"),
})

access_policy(name, namespaces) := {
	"arn": $"arn:aws:eks::aws:cluster-access-policy/{name}", "name": name,
	"scope": {true: "cluster", false: "namespace"}[namespaces == []], "namespaces": namespaces,
}

admin_binding(group) := {
	"plan": "plan.json", "address": "kubernetes_cluster_role_binding_v1.admins", "action": "none", "before": true,
	"after": true,
	"role": "cluster-admin", "cluster_wide": true, "groups": [group], "users": [],
}

identity_provider(name, action, status) := object.union(_held($"aws_eks_identity_provider_config.{name}", action), {
	"kind": "identity-provider", "name": name,
	"before": _issuer(action != "create", status),
	"after": _issuer(action != "delete", status),
})

_issuer(exists, status) := {
	"exists": exists, "status": status, "since": "",
	"issuer": "https://login.example.com", "trusted_by": [],
}

# A ConfigMap that is there already: one that a resource holds or, without an address, one that was read live.
config_map(address) := object.union(resource(address, "none"), {
	"origin": {true: "live", false: "plan"}[address == ""],
	"writes": "object", "method": "create", "in_cluster": false, "force": false,
	"order": {"after": [], "before": [], "exact": true},
	"before": _content, "after": _content,
})

_content := {"exists": true, "keys": ["mapRoles"], "rows": [], "errors": []}

setting(name, value) := {"name": name, "state": "known", "value": value, "sources": [], "trace": []}

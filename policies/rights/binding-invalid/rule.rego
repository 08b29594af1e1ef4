# METADATA
# title: Kubernetes will refuse a binding
# description: >-
#   The provider accepts any kind and API group for a subject, and the API server does not, so the apply stops.
# custom:
#   family: rights
#   level: error
package eksgate.rules.binding_invalid

import data.eksgate.lib

api_groups := {"User": "rbac.authorization.k8s.io", "Group": "rbac.authorization.k8s.io", "ServiceAccount": ""}

written contains [c, binding] if {
	some c in input.eks.clusters
	some binding in c.bindings
	binding.after
	binding.action in {"create", "replace", "update"}
}

deny contains finding(c, binding, "subject", $"has a subject of the kind {form.kind}", fix) if {
	some [c, binding] in written
	some form in binding.subject_forms
	form.kind != ""
	not form.kind in object.keys(api_groups)
	fix := "write the kind as User, Group or ServiceAccount, in that letter case"
}

deny contains finding(c, binding, "subject", $"puts a {form.kind} in the API group {form.api_group}", fix) if {
	some [c, binding] in written
	some form in binding.subject_forms
	form.api_group != ""
	form.api_group != api_groups[form.kind]
	fix := $`give the subject the API group "{api_groups[form.kind]}"`
}

deny contains finding(c, binding, "role_ref", "is cluster-wide, and refers to a Role", fix) if {
	some [c, binding] in written
	binding.cluster_wide
	binding.role_kind == "Role"
	fix := "refer to a ClusterRole, or use a RoleBinding in the Role's namespace"
}

finding(c, binding, attribute, fault, fix) := lib.on_cluster(c, binding, attribute, {
	"msg": $"the apply will stop: cluster {c.name} refuses the binding to {binding.role}",
	"chain": [lib.step(binding, attribute, $"{binding.address} {fault}")],
	"fix": fix,
})

package eksgate.lib

workload_name(w) := $"the service account of {w.account.address} in {w.namespace}" if {
	w.name_unknown
} else := "any service account" if {
	[w.namespace, w.service_account] == ["*", "*"]
} else := $"{w.namespace}/{w.service_account}"

# The service accounts that only a trust policy names, each with its cluster. One out of sight has an empty id.
presumed_workloads contains [object.union(object.filter(c, {"id", "name"}), {"place": $"on cluster {c.name}"}), w] if {
	some c in input.eks.clusters
	some w in c.workloads
	w.presumed
	w.after.state == "broken"
	not w.leaves
}

presumed_workloads contains [{"id": "", "name": "", "place": "on a cluster that is not in sight"}, w] if {
	some w in input.eks.unplaced_workloads
	w.after.state == "broken"
}

role_name(arn) := regex.replace(arn, `^.*:`, "")

# What ties the service account to its role on a side.
tie(w, identity) := w.association if {
	identity.via == "pod-identity"
	not w.presumed
} else := w.account

tie_step(w, identity) := step(
	w.account,
	"assume_role_policy",
	$"the trust policy of {role_name(identity.role)} is for it, and no plan holds its {_tie_nouns[identity.via]}",
) if {
	w.presumed
} else := step(tie(w, identity), "", concat(" ", [
	label(tie(w, identity), "the cluster"),
	{"irsa": "annotates it with", "pod-identity": "associates it with"}[identity.via],
	role_name(identity.role),
]))

_tie_nouns := {"irsa": "service account", "pod-identity": "Pod Identity association"}

restart_step := step(
	{"plan": "", "address": ""},
	"",
	"running pods keep working, so this shows only when they restart or their session ends",
)

# A finding about a workload whose chain is broken after the apply, placed at the broken link.
on_broken_link(cluster, w, msg, more) := on_cluster(
	cluster,
	_link_holder(w),
	_link_attribute(w),
	object.union(_link_fix(cluster, w), {
		"msg": msg,
		"principal": w.after.role,
		"workload": $"{w.namespace}/{w.service_account}",
		"outcome": workload_name(w),
		"chain": array.flatten([tie_step(w, w.after), step(w.after.culprit, _link_attribute(w), _link_story(w.after)), more]),
	}),
)

_link_holder(w) := w.after.culprit if {
	w.after.culprit.address != ""
	w.after.culprit.action != "none"
} else := tie(w, w.after)

_link_attribute(w) := "assume_role_policy" if {
	w.after.link == "trust"
	w.after.culprit.action != "none"
} else := ""

_link_story(identity) := concat(" ", [
	$"{identity.culprit.address} {done[identity.culprit.action]},",
	$"and then {identity.obstacle}",
]) if {
	identity.culprit.address != ""
	identity.culprit.action != "none"
} else := identity.obstacle

_subject(w) := $"system:serviceaccount:{w.namespace}:{w.service_account}" if {
	w.after.via == "irsa"
} else := w.namespace if {
	endswith(w.after.failed_key, "/kubernetes-namespace")
} else := w.service_account

_link_fix(cluster, w) := {
	"fix": "use StringLike for a subject with a wildcard",
	"edits": [substitute(w.after.culprit, "assume_role_policy", "test", "StringEquals", "StringLike")],
} if {
	w.after.literal_wildcard
} else := {
	"fix": $"have the role trust {_subject(w)}",
	"edits": [object.union(edit, {"keeps": true in [w.before.state == "works", serves_others, trusts_today]})],
} if {
	w.after.wrong_subject != ""
	serves_others := [cluster.id, w.after.role] in _working_roles
	trusts_today := w.after.culprit.action != "create" # perhaps a service account that is in no plan
	edit := substitute(w.after.culprit, "assume_role_policy", "subject", w.after.wrong_subject, _subject(w))
} else := {
	"fix": "allow pods.eks.amazonaws.com, or the first role of a chain, both sts:AssumeRole and sts:TagSession",
	"edits": [object.union(
		substitute(w.after.culprit, "assume_role_policy", "Action", "sts:AssumeRole", "sts:TagSession"),
		{"keeps": true},
	)],
} if {
	w.after.failed_key == "sts:TagSession"
} else := _part_fix(cluster, w)

_part_fix(cluster, w) := {
	"fix": "install the eks-pod-identity-agent add-on",
	"edits": agent_edits(cluster, w),
} if {
	w.after.link == "agent"
} else := {"fix": _unseen_role_fix(w)} if {
	w.presumed
	w.after.link == "role"
} else := {"fix": $"have the role trust {workload_name(w)}"} if {
	w.after.other_subject
} else := {
	"fix": $"point {tie(w, w.after).address} at the new role, best by reference, or keep the role's name",
	"edits": [substitute(tie(w, w.after), _role_argument(tie(w, w.after)), "role", role.arn, role.successor) |
		role := workload_roles[[cluster.id, w.after.role]]
		role.successor != ""
	],
} if {
	w.after.link == "role"
	count(w.after.culprit.replace_paths) > 0
} else := {"fix": _remedies[w.after.via][w.after.link]}

_unseen_role_fix(w) := concat(" ", [
	$"keep the old role until its {_tie_nouns[w.after.via]} names {role_name(w.presumption.heir)},",
	"and those pods have restarted",
]) if {
	w.presumption.heir != ""
} else := "keep the role until those pods are gone"

# These two are worked out once. OPA would run a partial rule again for each key that is looked up.
# regal ignore:prefer-set-or-object-rule
_working_roles := {[c.id, w.after.role] | some c in input.eks.clusters; some w in c.workloads; w.after.state == "works"}

# regal ignore:prefer-set-or-object-rule
workload_roles := {[c.id, role.arn]: role | some c in input.eks.clusters; some role in c.workload_roles}

_role_argument(resource) := object.get(
	{
		"helm_release": "values", "kubernetes_annotations": "annotations", "kubernetes_manifest": "manifest",
		"kubectl_manifest": "yaml_body",
		"aws_eks_pod_identity_association": "role_arn", "aws_eks_addon": "service_account_role_arn",
	},
	resource.type, "metadata.annotations",
)

_remedies := {
	"irsa": {
		"role": "keep or create the role, or name one that exists, with its path",
		"trust": concat(" ", [
			"allow sts:AssumeRoleWithWebIdentity to the cluster's OIDC provider,",
			"with keys that begin with the issuer, without https://",
		]),
		"oidc-provider": "keep an IAM OIDC provider for the cluster's issuer, with the client ID sts.amazonaws.com",
	},
	"pod-identity": {
		"role": "keep or create the role, or name one that exists",
		"trust": concat(" ", [
			"allow sts:AssumeRole and sts:TagSession to pods.eks.amazonaws.com,",
			"or to a chain's first role, under conditions that this pod meets",
		]),
		"fargate": "use IRSA for these pods, or keep them off Fargate",
		"node-permission": "keep AmazonEKSWorkerNodePolicy on the nodes' role",
		"association": "keep one association for the service account",
	},
}

# Putting back an agent that the plan removes is for its author to decide.
agent_edits(cluster, w) := [object.union(edit, {"advice": w.after.culprit.action == "delete"})] if {
	edit := add(w.association, ["resource", "aws_eks_addon", "pod_identity_agent"], [
		["cluster_name", reference(cluster, "name", w.association)],
		["addon_name", "eks-pod-identity-agent"],
	])
}

# Before the apply it named a role, and nothing in sight stood in its way.
had_role(w) if {
	w.before.state in {"works", "unknown"}
	w.before.role != ""
}

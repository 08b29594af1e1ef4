# METADATA
# title: A role in use loses a policy that it needs
# description: >-
#   A cluster, node or Fargate role loses an AWS-managed policy that EKS needs, often through a needless
#   replacement.
# custom:
#   family: identity
#   level: error
#   supersedes:
#   - workload-role-recreated
package eksgate.rules.role_policy_detached

import data.eksgate.lib

cluster_policies := {"AmazonEKSClusterPolicy", "AmazonEKSLocalOutpostClusterPolicy"}

worker := {"AmazonEKSWorkerNodePolicy", "AmazonEKSWorkerNodeMinimalPolicy"}

cni := {"AmazonEKS_CNI_Policy"}

ecr := {
	"AmazonEC2ContainerRegistryReadOnly", "AmazonEC2ContainerRegistryPullOnly",
	"AmazonEC2ContainerRegistryPowerUser", "AmazonEC2ContainerRegistryFullAccess",
}

# What EKS needs of the cluster's role in order to run nodes, volumes, load balancers and networking for it.
auto_mode := [
	{"AmazonEKSComputePolicy"},
	{"AmazonEKSBlockStoragePolicy"},
	{"AmazonEKSLoadBalancingPolicy"},
	{"AmazonEKSNetworkingPolicy"},
]

# For each use, the sets of policies of which a role needs one each.
needs := {
	"cluster": [cluster_policies],
	"node-group": [worker, cni, ecr],
	"self-managed": [worker, cni, ecr],
	"karpenter": [worker, cni, ecr],
	"auto-mode": [worker, ecr],
	"node-class": [worker, ecr],
	"fargate": [{"AmazonEKSFargatePodExecutionRolePolicy"}],
	"cni": [cni],
}

losses contains [c, p, lost] if {
	some c in input.eks.clusters
	some p in c.principals
	p.after.exists
	lost := [policy |
		some policy in p.iam_policies
		policy.before
		interrupted(p, policy)
		needed(c, p, policy)
	]
	count(lost) > 0
}

deny contains finding(c, p, lost, "will") if {
	some [c, p, lost] in losses
	not doubtful(p, lost)
	not brief(p, lost)
}

warn contains finding(c, p, lost, "will briefly") if {
	some [c, p, lost] in losses
	brief(p, lost)
}

warn contains finding(c, p, lost, "may") if {
	some [c, p, lost] in losses
	doubtful(p, lost)
}

interrupted(_, policy) if not policy.after

# Even destroy-first, the role is bare until the new attachment is made.
interrupted(p, policy) if {
	policy.action == "replace"
	not policy.vanished
	not p.action in lib.adds
}

families(c, use) := array.concat(needs.cluster, auto_mode) if {
	use.kind == "cluster"
	c.after.auto_mode
} else := needs[use.kind]

needed(c, p, policy) if {
	some use in p.uses
	use.after
	some family in families(c, use)
	policy.name in family
	not replaced_by_equivalent(p, family)
	not moved_to_cni_role(c, use, policy)
}

replaced_by_equivalent(p, family) if {
	some other in p.iam_policies
	other.name in family
	not interrupted(p, other)
}

moved_to_cni_role(c, use, policy) if {
	policy.name in cni
	use.kind != "cni"
	some other in c.principals
	count(lib.uses(other, {"cni"}, "after")) > 0
}

# A customer's own policy that arrives as another is detached may well be its equivalent.
doubtful(p, lost) if {
	every policy in lost {
		policy.action == "delete"
	}
	some other in p.iam_policies
	not other.aws_managed
	not other.before
}

# No attribute forces the replacement.
replaced_on_request(policy) if [policy.action, policy.trace, policy.replace_paths] == ["replace", [], []]

# The attachment comes straight back, unless it has to wait for an unknown value.
brief(p, lost) if {
	not p.action in lib.adds
	every policy in lost {
		replaced_on_request(policy)
		not policy.create_first
		not lib.readdressing(policy)
		policy.after
	}
}

finding(c, p, lost, verb) := lib.on_principal(c, p, lost[0], attribute(p, lost[0]), object.union(fix(p, lost), {
	"msg": $"{p.name}, which cluster {c.name} needs, {verb} lose {lib.listed([policy.name | some policy in lost])}",
	"outcome": lib.extent([[policy.name, policy.after] | some policy in lost]),
	"chain": array.concat(cause(p, lost[0]), [lib.step(policy, "", fate(p, policy)) | some policy in lost]),
}))

attribute(p, policy) := "managed_policy_arns" if {
	policy.address == p.address
} else := "role" if {
	p.action in lib.adds
} else := "policy_arn"

cause(p, policy) := [lib.step(p, "", $"{p.address} is recreated, and a new role has no policies")] if {
	p.action in lib.adds
} else := lib.trace_steps(policy.plan, policy.trace)

fate(p, policy) := $"{policy.address} is not known until the apply, and may drop {policy.name}" if {
	some other in p.iam_policies
	other.unknown
	other.address == policy.address
} else := $"{policy.address} drops {policy.name}" if {
	policy.action == "delete"
} else := $"{policy.address} is replaced by an identical attachment, create-first, so the last step detaches it" if {
	policy.create_first
} else := $"{policy.address} is detached and attached again" if {
	policy.action == "replace"
} else := $"{policy.name} was attached outside this state" if {
	policy.address == p.address
} else := $"{policy.address} is not recreated"

exclusive_list := "aws_iam_role_policy_attachments_exclusive"

fix(p, lost) := {
	"fix": "take the attachments out of the state without destroying them, as the exclusive list takes them over",
	"edits": [lib.removed(old) | some policy in lost; [old, _] := lib.readdressing(policy)],
} if {
	[_, new] := lib.readdressing(lost[0])
	new.type == exclusive_list
} else := {
	"fix": "add a moved block for the attachment, so that the policy stays attached",
	"edits": [lib.moved(old, new) | some policy in lost; [old, new] := lib.readdressing(policy)],
} if {
	lib.readdressing(lost[0])
} else := {
	"fix": "name the role by its id, which is unknown while it is recreated, so that the attachments are recreated too",
	"edits": [lib.put(policy, "role", lib.ref($"{lib.local_address(p)}.id")) |
		some policy in lost
		policy.address != p.address
		lib.in_reach(p, policy)
	],
} if {
	p.action in lib.adds
} else := keep_attached(lost)

keep_attached(lost) := {
	"fix": $"remove depends_on from {link.address}, and order it through references instead",
	"edits": [lib.unset({"plan": lost[0].plan, "address": link.address}, "depends_on")],
} if {
	link := [l | some l in lost[0].trace; l.kind == "depends_on"][0]
} else := {"fix": "leave the attachment out of -replace, or untaint it. The new one would be the same"} if {
	replaced_on_request(lost[0])
} else := {"fix": "keep policy_arn and role known while planning, so that the attachment is not replaced"} if {
	lost[0].action == "replace"
} else := {
	"fix": "keep the policy in policy_arns, since the list detaches whatever it omits",
	"edits": [lib.append(policy, "policy_arns", policy.arn) | some policy in lost],
} if {
	lost[0].action == "delete"
	lost[0].type == exclusive_list
} else := {"fix": "keep the attachment, or attach an equivalent policy first"}

# METADATA
# title: A role in use loses a policy that it needs
# description: >-
#   A cluster, node or Fargate role loses the managed policy that allowed what EKS needs, often through a needless
#   replacement.
# custom:
#   family: identity
#   level: error
#   supersedes:
#   - workload-role-recreated
package eksgate.rules.role_policy_detached

import data.eksgate.lib

taken[[c.id, need.role]] contains need if {
	some c in input.eks.clusters
	some need in c.needs
	lib.is_detachment(c, need)
	not is_succeeded(need)
}

# Where one of the user's own policies takes the place of another, the new one is trusted to do its job.
is_succeeded(need) if {
	need.successor
	every policy in need.detached {
		not policy.aws_managed
	}
}

losses contains [c, p, needs, lost] if {
	some c in input.eks.clusters
	count(c.needs) > 0
	some p in c.principals
	needs := lib.gravest_first(taken_by_role[[c.id, p.arn]])
	arns := {policy.arn | some need in needs; some policy in need.detached}
	lost := [policy | some policy in p.iam_policies; policy.arn in arns]
}

# Made once, where a partial rule would be evaluated for each lookup.
# regal ignore:pointless-reassignment
taken_by_role := taken

deny contains finding(c, p, needs, lost, "will") if {
	some [c, p, needs, lost] in losses
	harms(p, needs)
	not brief(p, lost)
}

warn contains finding(c, p, needs, lost, "will briefly") if {
	some [c, p, needs, lost] in losses
	brief(p, lost)
}

warn contains finding(c, p, needs, lost, modal) if {
	some [c, p, needs, lost] in losses
	not harms(p, needs)
	not brief(p, lost)
	modal := {true: "will", false: "may"}[needs[0].during == "unmet"]
}

harms(_, needs) if {
	some need in needs
	[need.during, need.vital] == ["unmet", true]
}

# AWS asks for all of such a policy, so it takes a policy of the user's own to show that less will do.
harms(p, needs) if {
	count([policy | some policy in p.iam_policies; [policy.aws_managed, policy.before] == [false, false]]) == 0
	some need in needs
	need.during == "unmet"
	true in {policy.aws_managed | some policy in need.detached}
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

finding(c, p, needs, lost, verb) := lib.on_principal(c, p, lost[0], attribute(p, lost[0]), object.union(fix(p, lost), {
	"msg": $"{p.name}, which cluster {c.name} needs, {verb} lose {lib.listed([policy.name | some policy in lost])}",
	"outcome": lib.extent([[policy.name, policy.after] | some policy in lost]),
	"chain": array.flatten([
		cause(p, lost[0]),
		[lib.step(policy, "", fate(p, policy)) | some policy in lost],
		[lib.step(p, "", consequence(need)) | some need in needs],
	]),
}))

consequence(need) := $"no other policy allows {lib.calls(need)}, which {lib.purpose(need)}" if {
	need.during == "unmet"
} else := $"no other policy in sight allows {lib.calls(need)}, which {lib.purpose(need)}"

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

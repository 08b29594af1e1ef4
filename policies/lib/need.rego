package eksgate.lib

# What the apply does to a need, by its state before and after. Any other pair is no finding.
_fates := {
	"met": {"unmet": "lost", "unknown": "doubted"},
	"unknown": {"unmet": "lost"},
	"absent": {"unmet": "missing"},
}

fate_of(need) := _fates[need.before][need.after] if not need.successor

# The one table that turns a need into a level. A component that can still do a part of its job gets a warning, and so
# does one whose need something out of sight may meet.
need_level(need) := "error" if {
	[need.after, need.vital, need.doubt] == ["unmet", true, ""]
} else := "warning"

# The needs that role-policy-detached reports: EKS's own, where a managed policy leaves a role that EKS uses.
is_detachment(c, need) if {
	[need.on, need.doubt] == ["", ""]
	need.before in {"met", "unknown"}
	[c.id, need.role] in _roles_in_use
	need.workload in {"", "kube-system/aws-node"}
	some policy in need.detached
	policy.arn != ""
}

# regal ignore:prefer-set-or-object-rule
_roles_in_use := {[c.id, p.arn] |
	some c in input.eks.clusters
	count(c.needs) > 0
	some p in c.principals
	count(p.uses) > 0
}

# What the needs of one finding have in common, beginning with their cluster's position.
needer(i, need) := [i, need.component, need.workload, need.role, need.on]

# The needs of one finding, the gravest first.
gravest_first(needs) := [need |
	some [_, _, _, need] in sort({[need_level(n), n.after != "unmet", n.vital == false, n] | some n in needs})
]

calls(need) := listed(need.actions) if need.on == ""

else := $"{listed(need.actions)} on {need.on}"

purpose(need) := $"{need.title} {need.version} needs to {need.to}" if {
	need.since != ""
	need.version != ""
} else := $"{need.title} needs to {need.to}"

# A finding about some needs of one component, which has the gravest in its message.
on_needs(c, needs, place, verb, more) := on_principal(
	c, {"arn": needs[0].role}, place, attribute,
	object.union(more, {
		"msg": $"{needs[0].role_name} {modal} {verb} {calls(needs[0])}, which {purpose(needs[0])} on cluster {c.name}",
		"workload": needs[0].workload,
		"outcome": extent([[need.workload, need.on, action] | some need in needs; some action in need.actions]),
		"chain": array.flatten([
			more.chain,
			[_further_step(need) | some need in array.slice(needs, 1, count(needs))],
			[step(needs[0].user, "", needs[0].doubt) | needs[0].doubt != ""],
		]),
	}),
) if {
	attribute := {true: needs[0].attribute, false: ""}[place == needs[0].culprit]
	modal := {true: "will", false: "may"}[[needs[0].after, needs[0].doubt] == ["unmet", ""]]
}

_further_step(need) := step(need.user, "", $"without {calls(need)}, it cannot {need.to} either")

# The link of a chain that says what stands in the way.
obstacle_steps(blame, what) := [step(blame.culprit, blame.attribute, text)] if {
	text := {
		"removed": $"{label(blame.culprit, "the apply")} takes {blame.policy} off the role",
		"edited": $"{blame.policy} no longer allows {what}",
		"denied": $"{blame.policy} denies {what}",
		"out-of-bounds": $"{blame.policy} does not allow {what}",
		"out-of-scope": $"{blame.policy} allows {what} only on other resources, or under conditions that are not met",
		"not-admitted": $"{blame.policy} does not admit the role to {what}",
		"not-allowed": $"no policy of the role allows {what}",
	}[blame.obstacle]
} else := []

remedy(need) := object.get(
	{
		"removed": $"keep {need.policy}, or first give the role another that allows the same",
		"denied": $"exempt {need.role_name}, or these actions, from the Deny in {need.policy}",
		"not-admitted": $"allow {_to_allow(need)} to {need.role} in {need.policy}",
		"out-of-scope": $"widen the statement of {need.policy} to what the guide of {need.title} has for this version",
	},
	need.obstacle, _add_actions(need),
)

_add_actions(need) := $"give {need.role_name} a policy that allows {_to_allow(need)}" if need.policy == ""

else := $"allow {_to_allow(need)} in {need.policy}"

# A key's user is checked for the least that it calls, and is told all that AWS asks for.
_to_allow(need) := concat(" ", [
	"kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:Encrypt,",
	"kms:GenerateDataKey* and kms:ReEncrypt*",
]) if {
	"kms:CreateGrant" in need.actions
} else := concat(", ", need.actions)

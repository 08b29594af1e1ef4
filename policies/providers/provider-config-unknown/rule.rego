# METADATA
# title: A provider has no cluster to talk to
# description: >-
#   A provider whose host or credentials are unknown or absent falls back to localhost, or to the service account
#   of the runner's pod.
# custom:
#   family: providers
#   level: error
#   supersedes:
#   - plan-failed
#   - plan-partial
#   - provider-from-cluster-output
#   - provider-ambient-kubeconfig
#   - aws-auth-overwritten
package eksgate.rules.provider_config_unknown

import data.eksgate.lib

connection := {"host", "token", "cluster_ca_certificate", "client_certificate", "exec.args"}

# An opaque setting with a trace reads a local, and an unknown cluster is within that local's reach.
unknown contains [provider, setting] if {
	some provider in input.eks.providers
	setting := [s | some s in provider.settings; s.name in connection; count(s.trace) > 0][0]
}

deny contains finding(provider, setting, harm(provider, setting)) if {
	some [provider, setting] in unknown
}

deny contains lib.on_provider(provider, "", {
	"msg": $"{provider.address} is not configured, so it dials localhost for {lib.addresses(stranded)}",
	"address": stranded[0].address,
	"chain": [shown |
		some o in array.slice(stranded, 0, 3)
		shown := lib.step({"plan": provider.plan, "address": o.address}, "", $"{o.address} {need(o)}")
	],
	"fix": absent_fix(provider, stranded[0]),
	"edits": [passed(provider, other, stranded[0]) | other := siblings(provider)[0]],
}) if {
	some provider in input.eks.providers
	provider.type != "kubectl"
	not configured(provider)
	count(lib.refreshed(provider)) == 0
	stranded := [o | some o in provider.objects; is_stranded(provider, o)]
	count(stranded) > 0
}

# With count at 0, the try() or one() around the cluster's endpoint gives an empty host.
deny contains lib.on_provider(provider, lib.setting_path(provider, setting.name), {
	"msg": concat(" ", [
		$"{provider.address} has no host once cluster {c.name} is switched off,",
		$"so it dials localhost for {lib.addresses(stranded)}",
	]),
	"chain": [
		lib.step(c, "", $"{c.address} is destroyed"),
		lib.step(provider, lib.setting_path(provider, setting.name), $"{provider.address} takes its host from there"),
	],
	"fix": "switch the objects in the cluster off in an earlier apply, or use terraform destroy",
}) if {
	some provider in input.eks.providers
	some setting in provider.settings
	[setting.name, setting.trace] == ["host", []]
	some plan in input.eks.plans
	plan.path == provider.plan
	stranded := [o | some o in provider.objects; unreached(provider, o); o.address in plan.first_unplanned]
	count(stranded) > 0
	some c in input.eks.clusters
	[c.id, c.plan, c.action] == [provider.cluster, provider.plan, "delete"]
	count(lib.instance_keys(c)) > 0
}

# No credentials can be in the environment for a cluster that is not there yet.
deny contains anonymous(provider, "will") if {
	some provider in input.eks.providers
	is_refused(provider)
	provider.cluster in new_clusters
}

warn contains anonymous(provider, "may") if {
	some provider in input.eks.providers
	is_refused(provider)
	not provider.cluster in new_clusters
}

# The refresh worked all the same: it was turned off, or the provider fell back to a kubeconfig.
warn contains finding(
	provider,
	setting,
	$"cannot have refreshed {lib.addresses(lib.refreshed(provider))} as configured",
) if {
	some [provider, setting] in unknown
	setting.state == "unknown"
	not harm(provider, setting)
	count(lib.refreshed(provider)) > 0
}

new_clusters contains c.id if {
	some c in input.eks.clusters
	c.action == "create"
}

is_refused(provider) if {
	provider.anonymous
	provider.cluster != ""
	count(lib.changing(provider)) > 0
	count(lib.refreshed(provider)) == 0
}

anonymous(provider, verb) := lib.on_provider(provider, lib.setting_path(provider, "host"), {
	"msg": $"the apply {verb} stop: {provider.address} has no token, exec block or kubeconfig to sign in with",
	"chain": [lib.step(
		provider,
		"",
		$"{provider.address} is an anonymous user when it writes {lib.addresses(lib.changing(provider))}",
	)],
	"fix": "sign in with exec",
	"edits": [lib.exec(provider)],
})

configured(provider) if {
	some setting in provider.settings
	setting.name in {"host", "config_path", "config_paths"}
}

# An empty block, which only the source shows, says that the environment configures the provider.
is_stranded(provider, o) if {
	o.action == "create"
	not relies_on_environment(provider)
}

is_stranded(provider, o) if unreached(provider, o)

relies_on_environment(provider) if {
	provider.declared
	count(siblings(provider)) == 0
}

unreached(provider, o) if {
	provider.plan in lib.may_have_failed
	not o.planned
	read_while_planning(o)
}

read_while_planning(o) if o.exists

read_while_planning(o) if o.type == "kubernetes_manifest"

read_while_planning(o) if o.action == "read"

harm(provider, setting) := $"dials localhost for {lib.addresses(objects)}, and the plan fails" if {
	objects := [o | some o in provider.objects; unreached(provider, o)]
	count(objects) > 0
} else := $"takes {lib.addresses(objects)} for deleted, and the apply will fail to create what exists" if {
	cause(setting).action != "create"
	objects := [o | some o in provider.objects; o.vanished]
	count(objects) > 0
	hides_objects(provider, setting)
}

# Behind a local, only Helm is known to answer that way. Another provider's object may really be gone.
hides_objects(provider, _) if provider.type == "helm"

hides_objects(_, setting) if setting.state == "unknown"

cause(setting) := array.reverse(setting.trace)[0]

finding(provider, setting, effect) := lib.on_provider(provider, lib.setting_path(provider, setting.name), {
	"msg": $"{provider.address} has no {setting.name} while planning, so it {effect}",
	"chain": array.concat(
		lib.trace_steps(provider.plan, setting.trace),
		[lib.step(
			provider,
			lib.setting_path(provider, setting.name),
			$"{provider.address} takes its {setting.name} from there",
		)],
	),
	"fix": fix(cause(setting)),
	"edits": [edit | cause(setting).action == "update"; some edit in unhooking(provider)],
})

postponed(provider) := {link.address |
	some setting in provider.settings
	some link in setting.trace
	link.kind != "resource"
	link.type in {"aws_eks_cluster", "aws_eks_cluster_auth"}
}

# A module's depends_on puts off the data sources within it too.
unhooking(provider) := array.concat(
	array.flatten([unhooked(provider, address) | some address in postponed(provider)]),
	sort({edit |
		some setting in provider.settings
		some link in setting.trace
		link.kind == "depends_on"
		link.type == ""
		edit := lib.unset({"plan": provider.plan, "address": link.address}, "depends_on")
	}),
)

unhooked(provider, address) := [object.union(name, {"like": like}), lib.unset(source, "depends_on")] if {
	source := {"plan": provider.plan, "address": address}
	name := lib.put(source, "name", lib.provider_cluster_name(provider))
	like := [part | some c in input.eks.clusters; c.id == provider.cluster; some part in [c.address, "name"]]
}

fix(root) := $"apply {root.address} first, with -target or from a state of its own" if {
	root.action == "create"
} else := $"stop the replacement of {root.address}, which is the real change here" if {
	root.action == "replace"
} else := concat(" ", [
	"feed the provider from the cluster or its module's outputs,",
	"or give each of its data sources a literal name and no depends_on",
])

need(o) := "is in the state, and has to be read" if o.exists

else := "is created through it"

siblings(provider) := [other |
	some other in input.eks.providers
	[other.plan, other.type] == [provider.plan, provider.type]
	configured(other)
]

absent_fix(provider, o) := $"give {o.address} the configured {other.address}" if {
	other := siblings(provider)[0]
} else := concat(" ", [
	"put the provider block back until its objects have left the state.",
	"To leave them in the cluster, use a removed block",
]) if {
	o.exists
} else := concat(" ", [
	"give the provider a host and credentials.",
	"If the environment does that, declare an empty block and pass --source",
]) if {
	provider.plan in lib.without_source
} else := "give the provider a host and credentials. If the environment does that, declare an empty block"

passed(provider, other, o) := lib.put(
	{"plan": provider.plan, "address": call},
	"providers",
	{provider.type: name(other)},
) if {
	outermost := o.module_calls[0]
	call := $"module.{outermost.name}"
} else := lib.put({"plan": provider.plan, "address": o.address}, "provider", name(other))

name(provider) := lib.ref(provider.reference)

package eksgate.lib

setting(provider, name) := [s | some s in provider.settings; s.name == name][0]

# The objects that the provider has read from its cluster while planning.
refreshed(provider) := [o | some o in provider.objects; o.exists; o.planned; o.action != "forget"]

changing(provider) := [o | some o in provider.objects; o.action in {"create", "update", "replace", "delete"}]

addresses(items) := listed([item.address | some item in items])

# The plan failed, or comes from an engine that does not say and looks as if it did.
may_have_failed contains plan.path if {
	some plan in input.eks.plans
	plan.errored
}

may_have_failed contains plan.path if {
	some plan in input.eks.plans
	not plan.reports_errors
	not plan.complete

	# A provider's failure holds back only its objects, and what depends on them. -target leaves out more.
	objects := {o.address | some provider in input.eks.providers; provider.plan == plan.path; some o in provider.objects}
	every address in plan.first_unplanned {
		address in objects
	}
}

# The edit that has a provider sign in with a fresh token for each request.
exec(provider) := put(provider, setting_path(provider, "exec"), nested([
	["api_version", "client.authentication.k8s.io/v1beta1"],
	["command", "aws"],
	["args", array.flatten([
		["eks", "get-token", "--cluster-name", _cluster_name_in(provider)],
		[word | assumes_known_role(provider); some word in ["--role-arn", provider.assumed_role]],
	])],
]))

# The name comes from a block that the provider reads already, if its module has one, and so fits every workspace.
_cluster_name_in(provider) := ref(names[0]) if {
	names := [name |
		some setting in provider.settings
		some source in setting.sources
		source.module == provider.module
		name := $"{local_address(source)}.name"
	]
} else := provider_cluster_name(provider)

assumes_known_role(provider) if {
	provider.assumed_role != ""
	not provider.assumed_role_unknown
}

setting_path(provider, name) := $"kubernetes.{name}" if provider.type == "helm"

else := name

provider_cluster_name(provider) := regex.replace(provider.cluster, `^.*:cluster/`, "") if provider.cluster != ""

else := "NAME"

# METADATA
# title: exec signs in as someone else, or not at all
# description: >-
#   aws eks get-token does not inherit the role that the AWS provider assumes, and current clients refuse the
#   v1alpha1 API.
# custom:
#   family: providers
#   level: warning
#   supersedes:
#   - plan-failed
package eksgate.rules.provider_exec_auth

import data.eksgate.lib

deny contains lib.on_provider(provider, "exec.api_version", {
	"msg": $"{provider.address} asks for {version}, which has been removed, so it cannot sign in",
	"existing": count(lib.refreshed(provider)) > 0,
	"chain": [lib.step(
		provider,
		"exec.api_version",
		$"{provider.address} needs it for {lib.addresses(provider.objects)}",
	)],
	"fix": "use v1beta1, with a current AWS CLI",
	"edits": [lib.put(provider, lib.setting_path(provider, "exec.api_version"), "client.authentication.k8s.io/v1beta1")],
}) if {
	some provider in input.eks.providers
	count(provider.objects) > 0
	version := lib.setting(provider, "exec.api_version").value
	endswith(version, "v1alpha1")
}

deny contains refused(provider, "will") if {
	some provider in shut_out
	not lib.setting(provider, "exec.role")
}

# Plan JSON drops the literals of a list that holds a reference, so --role-arn may be there unseen.
warn contains object.union(refused(provider, "may"), {"assumes": [hidden_role]}) if {
	some provider in shut_out
	lib.setting(provider, "exec.role").state == "opaque"
	provider.plan in lib.without_source
}

warn contains lib.on_provider(provider, "exec.args", {
	"msg": $"{provider.address} signs in as {identity}, while the AWS provider acts as {assumed(provider)}",
	"existing": count(lib.refreshed(provider)) > 0,
	"chain": [lib.step(provider, "exec.args", "aws eks get-token does not inherit assume_role")],
	"fix": $"add --role-arn with {assumed(provider)} to args, or give that other identity a grant",
	"edits": with_role(provider),
}) if {
	some provider in input.eks.providers
	provider.assumed_role != ""
	count(provider.objects) > 0
	lib.setting(provider, "exec.args")
	not provider in shut_out
	identity := other_identity(provider)
}

warn contains lib.on_provider(provider, "exec.args", {
	"msg": $"{provider.address} signs in with the default credentials, while the AWS provider uses a profile",
	"existing": count(lib.refreshed(provider)) > 0,
	"chain": [lib.step(provider, "exec.args", "aws eks get-token does not inherit profile")],
	"fix": "add --profile with the same name to args",
}) if {
	some provider in input.eks.providers
	provider.aws_profile
	provider.assumed_role == ""
	count(provider.objects) > 0
	lib.setting(provider, "exec.args")
	other_identity(provider) == "whoever runs Terraform"
}

hidden_role := "args has no --role-arn. The source, given with --source, would settle that."

# A new cluster admits only the role that the AWS provider assumes, and exec does not assume it.
shut_out contains provider if {
	some provider in input.eks.providers
	lib.assumes_known_role(provider)
	count(lib.changing(provider)) > 0
	lib.setting(provider, "exec.args")
	every setting in provider.settings {
		not brings_identity(setting)
	}
	some c in input.eks.clusters
	[c.id, c.action] == [provider.cluster, "create"]
	every p in c.principals {
		not may_be_outer_identity(p, provider)
	}
}

brings_identity(setting) if setting.name in {"exec.profile", "exec.env"}

brings_identity(setting) if [setting.name, setting.state] == ["exec.role", "known"]

# Rows of aws-auth do not count: somebody has to get in to write them.
may_be_outer_identity(p, provider) if {
	p.arn != provider.assumed_role
	p.after.via == "entry"
	p.after.level != "node"
}

refused(provider, verb) := lib.on_provider(provider, "exec.args", {
	"msg": concat(" ", [
		$"the apply {verb} stop: the new cluster admits {provider.assumed_role},",
		$"and {provider.address} signs in as whoever runs Terraform",
	]),
	"chain": [lib.step(provider, "exec.args", "aws eks get-token does not inherit assume_role")],
	"fix": $"add --role-arn with {provider.assumed_role} to args",
	"edits": with_role(provider),
})

with_role(provider) := [lib.append(provider, lib.setting_path(provider, "exec.args"), word) |
	not provider.assumed_role_unknown
	not lib.setting(provider, "exec.role")
	some word in ["--role-arn", provider.assumed_role]
]

assumed(provider) := "the role in assume_role" if provider.assumed_role_unknown

else := provider.assumed_role

other_identity(provider) := "whoever runs Terraform" if {
	every setting in provider.settings {
		not setting.name in {"exec.role", "exec.profile", "exec.env"}
	}
} else := role.value if {
	role := lib.setting(provider, "exec.role")
	not role.value_unknown
	not role.value in {"", provider.assumed_role}
	lib.assumes_known_role(provider)
}

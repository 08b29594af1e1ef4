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
	"chain": [lib.step(provider, "exec.api_version", $"{provider.address} needs it for {lib.addresses(provider.objects)}")],
	"fix": "use v1beta1, with a current AWS CLI",
	"edits": [lib.put(provider, lib.setting_path(provider, "exec.api_version"), "client.authentication.k8s.io/v1beta1")],
}) if {
	some provider in input.eks.providers
	count(provider.objects) > 0
	version := lib.setting(provider, "exec.api_version").value
	endswith(version, "v1alpha1")
}

warn contains lib.on_provider(provider, "exec.args", {
	"msg": $"{provider.address} signs in as {identity}, while the AWS provider acts as {assumed(provider)}",
	"existing": count(lib.refreshed(provider)) > 0,
	"chain": [lib.step(provider, "exec.args", "aws eks get-token does not inherit assume_role")],
	"fix": $"add --role-arn with {assumed(provider)} to args, or give that other identity a grant",
}) if {
	some provider in input.eks.providers
	provider.assumed_role != ""
	count(provider.objects) > 0
	lib.setting(provider, "exec.args")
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

assumed(provider) := "the role in assume_role" if provider.assumed_role == "unknown"

else := provider.assumed_role

other_identity(provider) := "whoever runs Terraform" if {
	every setting in provider.settings {
		not setting.name in {"exec.role", "exec.profile", "exec.env"}
	}
} else := role.value if {
	role := lib.setting(provider, "exec.role")
	not role.value in {"", "unknown", provider.assumed_role}
	not provider.assumed_role in {"", "unknown"}
}

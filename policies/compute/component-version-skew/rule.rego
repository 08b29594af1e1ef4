# METADATA
# title: A component does not support the cluster's version
# description: >-
#   After the apply, Karpenter, the cluster autoscaler or kube-proxy runs against a version of Kubernetes that its own
#   table does not list for it.
# custom:
#   family: compute
#   level: warning
package eksgate.rules.component_version_skew

import data.eksgate.lib

scalers contains [c, scaler] if {
	some c in input.eks.clusters
	c.after.exists
	some scaler in c.autoscalers
	[c.before.version, scaler.before] != [c.after.version, scaler.after]
	not skips_versions(c)
}

warn contains result if some [false, result] in unsupported

# A later patch of the same release only adds the version to Karpenter's list.
note contains result if some [true, result] in unsupported

unsupported contains [lacks_only_a_patch, finding(c, scaler, "version", {
	"msg": $"Karpenter {scaler.after} does not support Kubernetes {c.after.version}, which cluster {c.name} will run",
	"fix": $"upgrade Karpenter to {needed} or later first, with its CRDs and its IAM policy",
})] if {
	some [c, scaler] in scalers
	scaler.name == "karpenter"
	needed := lib.karpenter_needed(scaler.after, c.after.version)
	not catches_up(c, scaler)
	lacks_only_a_patch := series(needed) == series(scaler.after)
}

series(release) := array.slice(split(trim_prefix(release, "v"), "."), 0, 2)

warn contains mismatch(c, scaler) if {
	some [c, scaler] in scalers
	widened_gap(c, scaler) > 1
}

# It is upgraded after the control plane, so one version of difference is a usual stage.
note contains mismatch(c, scaler) if {
	some [c, scaler] in scalers
	widened_gap(c, scaler) == 1
}

# One that is too far behind already is not this apply's doing.
# A new version that is ahead is one of the constraints, and with --live, EKS says which versions it offers.
warn contains finding(c, addon, "addon_version", {
	"msg": $"kube-proxy {addon.after.version} is {skew} cluster {c.name} at {c.after.version}",
	"fix": $"move kube-proxy to {min([c.before.version, c.after.version])} first, in an apply of its own",
}) if {
	some c in input.eks.clusters
	abs(lib.minor(c.after.version) - lib.minor(c.before.version)) == 1
	some addon in c.addons
	[addon.kind, addon.name, addon.offered] == ["addon", "kube-proxy", []]
	not lib.minor(c.before.version) - lib.release_minor(addon.before.version) > c.max_skew
	skew := proxy_skew(c, addon, lib.minor(c.after.version) - lib.release_minor(addon.after.version))
}

proxy_skew(c, addon, behind) := $"{behind} minor versions behind" if {
	behind > c.max_skew
} else := "ahead of" if {
	behind < 0
	addon.after.version == addon.before.version
}

# version-step-illegal lists what must move at each step of such a jump.
skips_versions(c) if abs(lib.minor(c.after.version) - lib.minor(c.before.version)) > 1

# A step towards the release that is needed, as Karpenter's upgrade guide can ask for several.
catches_up(c, scaler) if {
	c.before.version == c.after.version
	lib.karpenter_needed(scaler.before, c.before.version)
}

widened_gap(c, scaler) := after if {
	scaler.name == "cluster-autoscaler"
	after := gap(c.after.version, scaler.after)
	not after <= gap(c.before.version, scaler.before)
}

default gap(_, _) := 0

gap(kubernetes, release) := abs(lib.minor(kubernetes) - lib.release_minor(release))

mismatch(c, scaler) := finding(c, scaler, "version", {
	"msg": $"the cluster autoscaler {scaler.after} is not made for Kubernetes {c.after.version} of cluster {c.name}",
	"fix": $"set image.tag to the latest v{c.after.version} release, once the control plane is at that version",
})

finding(c, component, attribute, said) := lib.on_cluster(c, place(c, component), attribute, object.union(said, {
	"outcome": $"{component.name} {c.after.version}",
	"chain": array.flatten([
		[lib.step(c, "version", $"{c.address} moves to {c.after.version}") |
			c.before.exists
			c.before.version != c.after.version
		],
		lib.step(component, attribute, $"{lib.label(component, "the live cluster")} runs that release"),
	]),
}))

# What a state or the account holds is no part of the change, so the finding goes to the upgrade.
place(_, component) := component if component.origin == "plan"

place(c, component) := c if component.origin != "plan"

package eksgate.rules.component_version_skew_test

import data.eksgate.rules.component_version_skew as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

# The plan takes a cluster from 1.32 to 1.33, with Karpenter 1.2.1, the cluster autoscaler 1.32 and kube-proxy 1.29.
about(address, changes) := {finding.kind |
	some finding in judge(t.edited("upgrade-leaves-components-behind", {"cluster": changes}))
	finding.address == address
}

test_each_is_left_behind if {
	found := judge(t.plan("upgrade-leaves-components-behind"))
	t.are(found, [
		["warn", "", "helm_release.karpenter"],
		["note", "", "helm_release.autoscaler"],
		["warn", "", "aws_eks_addon.proxy"],
	])
	t.mention(found, "upgrade Karpenter to 1.5 or later")
}

test_karpenter_compares_numbers[release] if {
	some release, kinds in {"1.4.9": {"warn"}, "1.5.0": set(), "1.12.0": set(), "": set()}
	about("helm_release.karpenter", {"autoscalers.1.after": release}) == kinds
}

test_a_missing_patch_is_a_note if {
	versions := {"before.version": "1.30", "after.version": "1.31", "autoscalers.1.after": "1.0.0"}
	about("helm_release.karpenter", versions) == {"note"}
}

test_quiet_on_a_kube_proxy_that_was_too_far_behind if {
	about("aws_eks_addon.proxy", {"addons.0.before.version": "v1.27.0", "addons.0.after.version": "v1.27.0"}) == set()
}

test_a_version_newer_than_the_table_proves_nothing if {
	about("helm_release.karpenter", {"before.version": "1.98", "after.version": "1.99"}) == set()
}

test_quiet_while_karpenter_catches_up if {
	about("helm_release.karpenter", {"before.version": "1.33", "autoscalers.1.after": "1.3.0"}) == set()
}

test_autoscaler_falls_further_behind if {
	about("helm_release.autoscaler", {"autoscalers.0.before": "1.31.0", "autoscalers.0.after": "1.31.0"}) == {"warn"}
}

test_quiet_when_the_autoscaler_moves_along if {
	about("helm_release.autoscaler", {"autoscalers.0.after": "1.33.1"}) == set()
}

test_kube_proxy_may_trail_by_three if about("aws_eks_addon.proxy", {"addons.0.after.version": "v1.30.0"}) == set()

test_a_rollback_leaves_kube_proxy_ahead if {
	versions := {"addons.0.before.version": "v1.32.0", "addons.0.after.version": "v1.32.0", "after.version": "1.31"}
	about("aws_eks_addon.proxy", versions) == {"warn"}
}

test_quiet_when_no_version_changes if {
	judge(t.edited("upgrade-leaves-components-behind", {"cluster": {"before.version": "1.33"}})) == set()
}

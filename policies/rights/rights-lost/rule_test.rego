package eksgate.rules.rights_lost_test

import data.eksgate.rules.rights_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_names_changed_on_the_grants_only if {
	found := judge(t.plan("group-and-username-renamed-bindings-stay"))
	t.are(found, [
		["warn", "role/payments-dev", "aws_eks_access_entry.payments"],
		["warn", "role/release-bot", "kubernetes_config_map_v1.aws_auth"],
	])
	t.mention(found, "changes user release to ci:release")
}

test_policy_lacks_what_was_aggregated if {
	found := judge(t.plan("edit-binding-swapped-for-edit-policy"))
	t.are(found, [["warn", "role/web-dev", "aws_eks_access_policy_association.web_edit"]])
	t.mention(found, "certificates.cert-manager.io")
}

test_quiet_when_both_halves_change if judge(t.plan("ok-group-and-username-renamed-on-both-sides")) == set()

test_quiet_on_plain_demotions if judge(t.plan("ok-plain-demotions-and-wildcard-scope")) == set()

test_quiet_when_everything_leaves_together if judge(t.plan("ok-team-offboarded-with-namespace")) == set()

test_binding_leaves_a_role_in_sight if {
	found := judge(t.plan("binding-points-at-a-misspelled-role"))
	t.are(found, [["warn", "role/auditor", "kubernetes_cluster_role_binding_v1.audit"]])
	t.mention(found, "may lose")
}

test_masters_misspelled if {
	found := judge(t.plan("masters-group-misspelled"))
	t.are(found, [["warn", "role/platform-admin", "kubernetes_config_map_v1_data.aws_auth[0]"]])
	t.mention(found, "to system:masters-new")
}

test_quiet_for_a_demotion_to_a_real_group if {
	every group in ["developers", "system:monitoring"] {
		judge(t.edited("masters-group-misspelled", {"role/platform-admin": {"after.groups": [group]}})) == set()
	}
}

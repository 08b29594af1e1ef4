package eksgate.rules.access_entry_invalid_test

import data.eksgate.rules.access_entry_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_config_map_cluster if {
	found := judge(t.plan("entry-on-config-map-cluster"))
	t.are(found, [["deny", "", "aws_eks_access_entry.platform"]])
	t.mention(found, "API_AND_CONFIG_MAP")
}

test_entry_does_not_wait_for_the_mode if {
	eks := t.edited("ok-only-admin-handed-over", {
		"cluster": {"before.mode": "CONFIG_MAP", "after.mode": "API_AND_CONFIG_MAP"},
		"role/sre-oncall": {"grants.0.unordered": true},
	})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_access_entry.sre"]])
	t.mention(found, "cluster_name")
}

test_association_without_an_entry if {
	eks := t.edited("ok-only-admin-handed-over", {"role/sre-oncall": {"grants": [], "associations.0.after": false}})
	found := judge(eks)
	t.are(found, [["deny", "role/sre-oncall", "aws_eks_access_policy_association.sre"]])
	t.mention(found, "no access entry")
}

test_quiet_on_an_association_when_an_entry_may_be_anyones if {
	eks := t.edited("ok-only-admin-handed-over", {
		"role/platform-admin": {"kind": "unknown"},
		"role/sre-oncall": {"grants": [], "associations.0.after": false},
	})
	judge(eks) == set()
}

test_quiet_on_an_association_for_a_possible_creator if {
	eks := t.edited("ok-only-admin-handed-over", {
		"cluster": {"after.hidden_admin": true},
		"role/sre-oncall": {"grants": [], "associations.0.after": false},
	})
	judge(eks) == set()
}

test_quiet_on_sso_and_auto_mode_entries if judge(t.plan("ok-sso-and-auto-mode-entries-added")) == set()

test_quiet_on_a_cluster_in_no_plan if judge(t.plan("ok-entries-for-cluster-elsewhere")) == set()

bare := "policy-association-without-entry"

test_an_association_makes_no_entry if {
	t.are(judge(t.plan(bare)), [["warn", "role/support", "aws_eks_access_policy_association.support"]])
}

test_quiet_where_the_entry_is_likely_elsewhere if {
	every changes in [
		{"cluster": {"address": ""}},
		{"role/support": {"runner": true}},
		{"role/support": {"name": "role/aws-service-role/eks.amazonaws.com/AWSServiceRoleForAmazonEKS"}},
	] {
		judge(t.edited(bare, changes)) == set()
	}
}

test_a_new_role_has_no_entry_elsewhere if {
	found := judge(t.edited(bare, {"role/support": {"before.exists": false, "grants": [], "associations.0.after": false}}))
	t.are(found, [["deny", "role/support", "aws_eks_access_policy_association.support"]])
}

package eksgate.rules.aws_auth_overwritten_test

import data.eksgate.rules.aws_auth_overwritten as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_taken_over_with_force if {
	found := judge(t.plan("aws-auth-taken-over-with-force"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "mapRoles")
	t.mention(found, "--live")
}

test_taken_over_without_force if {
	eks := t.edited("aws-auth-taken-over-with-force", {"cluster": {"aws_auth.0.force": false}})
	found := judge(eks)
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "without force")
}

test_a_live_read_names_who_is_erased if {
	eks := t.edited("aws-auth-taken-over-with-force", {
		"cluster": {"live.aws_auth": true},
		"role/ops": {"after.via": "none"},
	})
	found := judge(eks)
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "role/ops")
}

test_quiet_when_a_live_read_finds_every_row_kept if {
	eks := t.edited("aws-auth-taken-over-with-force", {"cluster": {"live.aws_auth": true}})
	judge(eks) == set()
}

test_quiet_in_api_mode if {
	eks := t.edited("aws-auth-taken-over-with-force", {"cluster": {"after.mode": "API"}})
	judge(eks) == set()
}

test_quiet_on_a_new_cluster if judge(t.plan("ok-first-apply-patch-after-node-group")) == set()

test_quiet_when_imported if judge(t.plan("ok-aws-auth-imported")) == set()

test_the_resource_that_it_succeeds_shows_who_is_erased if {
	found := judge(t.plan("aws-auth-handed-to-data-resource-without-a-row"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "erases the rows of role/oncall")
	{step.origin | some finding in found; some step in finding.chain} == {"plan"}
}

test_quiet_when_it_succeeds_a_resource_with_the_same_rows if {
	judge(t.plan("ok-aws-auth-handed-to-data-resource")) == set()
}

test_rows_dropped_while_entries_are_turned_on if {
	eks := t.edited("aws-auth-handed-to-data-resource-without-a-row", {
		"cluster": {"before.mode": "CONFIG_MAP", "after.mode": "API_AND_CONFIG_MAP"},
		"role/oncall": {"after.via": "entry"},
	})
	t.mention(judge(eks), "drops the rows of role/oncall in the apply that turns access entries on")
}

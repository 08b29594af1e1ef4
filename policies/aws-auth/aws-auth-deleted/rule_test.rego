package eksgate.rules.aws_auth_deleted_test

import data.eksgate.rules.aws_auth_deleted as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_config_map_destroyed if {
	found := judge(t.plan("aws-auth-flag-turned-off"))
	t.are(found, [
		["deny", "role/developers", "kubernetes_config_map.aws_auth[0]"],
		["deny", "role/ops", "kubernetes_config_map.aws_auth[0]"],
		["deny", "role/prod-node", "kubernetes_config_map.aws_auth[0]"],
	])
	t.mention(found, "removed {")
}

test_data_resource_destroyed if {
	found := judge(t.plan("aws-auth-data-resource-deleted"))
	t.are(found, [
		["deny", "role/ops", "kubernetes_config_map_v1_data.aws_auth"],
		["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"],
	])
	t.mention(found, "keys")
}

test_another_writer_is_no_cover if {
	found := judge(t.plan("aws-auth-swapped-to-data-resource"))
	t.are(found, [
		["deny", "role/ops", "kubernetes_config_map_v1.aws_auth"],
		["deny", "role/prod-worker", "kubernetes_config_map_v1.aws_auth"],
	])
	t.mention(found, "may be locked out")
}

test_replaced if {
	eks := t.edited("aws-auth-data-resource-deleted", {"cluster": {"aws_auth.0.action": "replace"}})
	found := judge(eks)
	t.are(found, [
		["deny", "role/ops", "kubernetes_config_map_v1_data.aws_auth"],
		["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"],
	])
	t.mention(found, "in place")
}

test_spares_who_gets_an_equal_entry if {
	eks := t.edited("aws-auth-data-resource-deleted", {"role/ops": {"after.via": "entry", "after.level": "admin"}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_weaker_entry_is_no_cover if {
	eks := t.edited("aws-auth-data-resource-deleted", {"role/ops": {"after.via": "entry", "after.level": "limited"}})
	found := judge(eks)
	t.are(found, [
		["deny", "role/ops", "kubernetes_config_map_v1_data.aws_auth"],
		["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"],
	])
	t.mention(found, "lose rights")
}

test_spares_a_possible_creator if {
	eks := t.edited("aws-auth-data-resource-deleted", {"role/ops": {"after.level": "unknown"}})
	found := judge(eks)
	t.are(found, [["deny", "role/prod-node", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_user_depends_on_map_users if {
	eks := t.edited("aws-auth-data-resource-deleted", {
		"cluster": {"aws_auth.0.before.keys": ["mapUsers"]},
		"role/ops": {"kind": "user"},
	})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_spares_nodes_that_leave_too if {
	eks := t.edited("aws-auth-data-resource-deleted", {"role/prod-node": {"uses.0.after": false}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_quiet_when_it_owned_other_keys if {
	eks := t.edited("aws-auth-data-resource-deleted", {"cluster": {"aws_auth.0.before.keys": ["mapUsers"]}})
	judge(eks) == set()
}

test_quiet_when_every_row_has_an_entry if judge(t.plan("ok-aws-auth-deleted-every-row-has-entry")) == set()

test_quiet_in_api_mode if judge(t.plan("ok-aws-auth-deleted-in-api-mode")) == set()

test_quiet_on_other_config_maps if judge(t.plan("ok-other-config-maps-deleted")) == set()

test_quiet_when_forgotten if judge(t.plan("aws-auth-removed-block")) == set()

test_warns_when_the_plan_does_not_name_the_cluster if {
	found := judge(t.plan("aws-auth-deleted-on-the-unmigrated-of-two"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1.blue"]])
	t.mention(found, "--source")
}

test_quiet_on_an_unnamed_cluster_where_nobody_is_in_doubt if {
	judge(t.edited("ok-aws-auth-deleted-every-row-has-entry", {"cluster": {"arn": ""}})) == set()
}

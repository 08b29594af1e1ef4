package eksgate.rules.aws_auth_invalid_test

import data.eksgate.rules.aws_auth_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_unreadable_yaml if {
	found := judge(t.plan("aws-auth-heredoc-misindented"))
	t.are(found, [["deny", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "mapRoles")
	t.mention(found, "role/prod-worker")
}

test_wrong_keys if {
	found := judge(t.plan("aws-auth-row-with-wrong-keys"))
	t.are(found, [["deny", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "rolearn")
}

test_role_with_a_path if {
	found := judge(t.plan("aws-auth-sso-role-with-path"))
	t.are(found, [[
		"deny",
		"role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_PlatformAdmin_4c1e9a7b20d35f68",
		"kubernetes_config_map_v1.aws_auth",
	]])
	t.mention(found, ":role/AWSReservedSSO_PlatformAdmin_4c1e9a7b20d35f68")
}

test_quiet_on_a_user_among_the_roles if {
	judge(t.edited("ok-aws-auth-leaver-row-removed", {"cluster": {
		"aws_auth.0.after.rows.0.kind": "user",
		"aws_auth.0.after.rows.0.arn": t.arn("user/ops"),
		"aws_auth.0.after.rows.0.without_path": t.arn("user/ops"),
	}})) == set()
}

test_misspelt_groups if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {"cluster": {
		"aws_auth.0.after.rows.0.groups": [],
		"aws_auth.0.after.rows.0.other_keys": ["group"],
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "only group")
}

test_node_without_its_groups if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {"cluster": {
		"aws_auth.0.after.rows.0.username": "system:node:{{EC2PrivateDNSName}}",
		"aws_auth.0.after.rows.0.groups": ["system:nodes"],
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/ops", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "system:bootstrappers")
}

test_row_broken_already if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {"cluster": {
		"aws_auth.0.before.rows": [broken_row],
		"aws_auth.0.after.rows": [broken_row],
	}})
	found := judge(eks)
	t.are(found, [["deny existing", "", "kubernetes_config_map_v1.aws_auth"]])
}

broken_row := {
	"key": "mapRoles", "arn": "", "kind": "other", "without_path": "",
	"username": "ops", "groups": [], "other_keys": ["role_arn"],
}

test_quiet_on_a_role_among_the_users if judge(t.plan("ok-role-listed-under-map-users")) == set()

test_quiet_when_an_entry_serves_the_principal if {
	eks := t.edited("ok-aws-auth-leaver-row-removed", {
		"cluster": {"aws_auth.0.after.rows.0.groups": [], "aws_auth.0.after.rows.0.other_keys": ["group"]},
		"role/ops": {"after.via": "entry"},
	})
	judge(eks) == set()
}

test_quiet_in_api_mode if {
	eks := t.edited("aws-auth-heredoc-misindented", {"cluster": {"after.mode": "API"}})
	judge(eks) == set()
}

test_quiet_on_a_path_beside_its_twin if judge(t.plan("ok-aws-auth-row-added-with-path-twin")) == set()

test_quiet_on_json if judge(t.plan("ok-aws-auth-rows-reordered-as-json")) == set()

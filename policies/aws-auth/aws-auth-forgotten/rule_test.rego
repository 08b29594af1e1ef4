package eksgate.rules.aws_auth_forgotten_test

import data.eksgate.rules.aws_auth_forgotten as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_removed_block if {
	found := judge(t.plan("aws-auth-removed-block"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "role/ops")
	t.mention(found, "role/prod-worker")
}

test_data_resource_on_opentofu if {
	found := judge(t.plan("aws-auth-data-removed-block-on-tofu"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
}

test_quiet_in_api_mode if {
	eks := t.edited("aws-auth-removed-block", {"cluster": {"after.mode": "API"}})
	judge(eks) == set()
}

test_quiet_when_moved if judge(t.plan("ok-aws-auth-moved-into-module-with-alias")) == set()

test_quiet_when_another_resource_takes_the_rows_over if {
	eks := t.plan("ok-aws-auth-handed-to-data-resource")
	"forget" in {writer.action | some writer in eks.clusters[0].aws_auth}
	judge(eks) == set()
}

package eksgate.rules.access_unknown_test

import data.eksgate.rules.access_unknown as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_principal_behind_depends_on if {
	found := judge(t.plan("sso-principal-unknown-until-apply"))
	t.are(found, [["warn", "", "module.sso_admins.aws_eks_access_entry.this"]])
	t.mention(found, "principal_arn")
	t.mention(found, "depends_on from module.sso_admins")
}

test_rows_unknown if {
	found := judge(t.plan("ok-first-apply-patch-after-node-group"))
	t.are(found, [["warn", "", "kubernetes_config_map_v1_data.aws_auth"]])
	t.mention(found, "--source")
}

test_cluster_cannot_be_read_for_want_of_its_name if {
	eks := t.edited("sso-principal-unknown-until-apply", {"eks": {"unknowns.0.error": "no plan names it"}})
	found := judge(eks)
	t.are(found, [["warn", "", "module.sso_admins.aws_eks_access_entry.this"]])
	t.mention(found, "no plan names it")
}

test_quiet_when_a_live_read_failed if {
	failure := {"unknowns.0.error": "AccessDeniedException", "unknowns.0.part": "iam"}
	judge(t.edited("sso-principal-unknown-until-apply", {"eks": failure})) == set()
}

test_quiet_when_it_is_one_of_the_plans_own_roles if {
	eks := t.edited("sso-principal-unknown-until-apply", {"eks": {"unknowns.0.candidates": ["aws_iam_role.ops"]}})
	judge(eks) == set()
}

test_quiet_when_references_name_every_principal if judge(t.plan("ok-new-cluster")) == set()

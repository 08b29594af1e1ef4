package eksgate.rules.cluster_replaced_test

import data.eksgate.rules.cluster_replaced as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_role_renamed if {
	found := judge(t.plan("cluster-replaced-by-role-rename"))
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "role_arn")
	t.mention(found, "role/prod-cluster")
}

test_bootstrap_flag if {
	eks := t.edited(
		"cluster-replaced-by-role-rename",
		{"cluster": {"replace_paths": ["access_config.bootstrap_cluster_creator_admin_permissions"]}},
	)
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "ignore_changes = [access_config[0].bootstrap_cluster_creator_admin_permissions]")
}

test_another_attribute if {
	eks := t.edited(
		"cluster-replaced-by-role-rename",
		{"cluster": {"replace_paths": ["kubernetes_network_config.ip_family"]}},
	)
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "keep kubernetes_network_config.ip_family")
}

test_tainted if {
	eks := t.edited("cluster-replaced-by-role-rename", {"cluster": {"replace_paths": []}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "untaint")
}

test_at_a_new_address if {
	eks := t.edited("cluster-replaced-by-role-rename", {"cluster": {
		"replace_paths": [],
		"resources": t.readdressed("aws_eks_cluster"),
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "from = aws_eks_cluster.old")
}

test_create_first if {
	eks := t.edited("cluster-replaced-by-role-rename", {"cluster": {"create_first": true}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "create-first")
}

test_renamed if {
	eks := t.edited("cluster-replaced-by-role-rename", {"cluster": {
		"action": "delete",
		"successor": "production",
		"replace_paths": ["name"],
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "keep name")
}

test_another_role if {
	eks := t.edited("ok-no-changes", {"cluster": {"action": "replace", "replace_paths": ["role_arn"]}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, `role_arn = "arn:aws:iam::123456789012:role/prod-cluster"`)
}

test_quiet_on_an_update if judge(t.plan("ok-version-bump")) == set()

test_quiet_on_a_plain_destroy if judge(t.plan("cluster-dropped-from-for-each")) == set()

test_fix_gives_the_role_its_name_back if {
	found := judge(t.plan("cluster-replaced-by-role-rename"))
	t.mention(found, "# in aws_iam_role.cluster")
	t.mention(found, `name = "prod-cluster"`)
}

test_only_a_create_first_replacement_stops_on_its_name if {
	t.mention(judge(t.plan("cluster-replaced-by-role-rename")), "will be destroyed with everything in it")
}

package eksgate.rules.cluster_deleted_test

import data.eksgate.rules.cluster_deleted as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_dropped_from_for_each if {
	found := judge(t.plan("cluster-dropped-from-for-each"))
	t.are(found, [["deny", "", `module.cluster["prod"].aws_eks_cluster.this`]])
	t.mention(found, "removed {")
}

test_deletion_protection_is_no_cover if {
	eks := t.edited("ok-no-changes", {"cluster": {"action": "delete", "before.deletion_protection": true}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "deletion protection")
}

test_quiet_when_forgotten if {
	eks := t.edited("ok-no-changes", {"cluster": {"action": "forget"}})
	judge(eks) == set()
}

test_quiet_when_renamed if {
	eks := t.edited("ok-no-changes", {"cluster": {"action": "delete", "successor": "production"}})
	judge(eks) == set()
}

test_quiet_when_replaced if judge(t.plan("cluster-replaced-by-role-rename")) == set()

test_fix_releases_one_instance_of_the_module if {
	found := judge(t.plan("cluster-dropped-from-for-each"))
	t.mention(found, `from = module.cluster["prod"]`)
	t.mention(found, "removed {\n  from = module.released_cluster_prod\n")
}

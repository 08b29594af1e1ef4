package eksgate.rules.name_taken_test

import data.eksgate.rules.name_taken as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_route_left_by_its_block if {
	found := judge(t.plan("inline-route-moved-to-resource"))
	t.are(found, [["deny", "", "aws_route.egress"]])
	t.mention(found, "_0.0.0.0/0")
}

test_storage_class_may_have_been_deleted if {
	t.are(judge(t.plan("storage-class-gp2-already-there")), [["warn", "", "kubernetes_storage_class_v1.default"]])
}

test_what_another_resource_manages_is_not_imported if {
	found := judge(t.plan("names-held-by-what-stays"))
	{f.address | some f in found; count(f.edits) > 0} == {
		"kubernetes_cluster_role_v1.view",
		"kubernetes_namespace_v1.system",
		"kubernetes_service_account_v1.new",
	}
}

test_log_group_that_waits_for_its_new_cluster if {
	found := judge(t.edited("log-group-made-by-eks", {"cluster": {"taken_names.0.holder.action": "create"}}))
	t.mention(found, "make aws_eks_cluster.main depend on it")
}

test_quiet_under_another_name if judge(t.plan("ok-storage-class-gp3")) == set()

test_quiet_when_the_names_are_free if judge(t.plan("ok-names-free-when-created")) == set()

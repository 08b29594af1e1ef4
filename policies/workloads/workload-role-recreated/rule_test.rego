package eksgate.rules.workload_role_recreated_test

import data.eksgate.rules.workload_role_recreated as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_comes_back_bare if {
	found := judge(t.plan("tainted-irsa-role-comes-back-bare"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "tainted")
}

test_blames_depends_on if {
	found := judge(t.plan("irsa-role-recreated-by-depends-on"))
	{f.kind | some f in found} == {"warn"}
	t.mention(found, "remove depends_on")
}

test_quiet_on_an_update if judge(t.plan("ok-trust-rewritten-with-patterns")) == set()

test_a_new_path_is_a_new_role if {
	found := judge(t.plan("irsa-roles-get-a-path-and-come-back-bare"))
	{f.kind | some f in found} == {"deny"}
	t.mention(found, "takes the name of role/shop-ebs-csi")
}

test_quiet_when_no_pod_follows_the_path if judge(t.plan("role-gets-a-path-under-literal-helm-values")) == set()

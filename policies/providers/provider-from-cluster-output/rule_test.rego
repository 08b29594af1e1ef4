package eksgate.rules.provider_from_cluster_output_test

import data.eksgate.rules.provider_from_cluster_output as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_notes_module_outputs if {
	found := judge(t.plan("ok-provider-module-outputs-version-bump"))
	t.are(found, [["note", "", "provider.kubernetes"]])
	t.mention(found, "aws_eks_cluster.")
}

test_warns_of_a_new_data_source if {
	found := judge(t.plan("ok-first-apply-patch-after-node-group"))
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "data.aws_eks_cluster")
}

test_data_source_in_use_already if {
	found := judge(t.plan("ok-provider-data-source-cluster-unchanged"))
	t.are(found, [["warn existing", "", "provider.kubernetes"]])
	t.mention(found, "data.aws_eks_cluster")
}

test_quiet_on_a_literal_name if judge(t.plan("ok-provider-data-source-literal-name")) == set()

test_quiet_on_a_kubeconfig if judge(t.plan("ok-provider-kubeconfig-context-pinned")) == set()

test_a_name_from_a_module_output_is_not_postponed if {
	t.are(judge(t.plan("ok-token-from-module-output-tag-change")), [["note", "", "provider.kubernetes"]])
}

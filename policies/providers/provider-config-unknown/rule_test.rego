package eksgate.rules.provider_config_unknown_test

import data.eksgate.rules.provider_config_unknown as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_data_source_postponed if {
	found := judge(t.plan("provider-data-source-version-bump"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "data.aws_eks_cluster.prod")
	t.mention(found, "kubernetes_namespace_v1.payments")
	t.mention(found, `name = "prod"`)
}

test_cluster_replaced if {
	found := judge(t.plan("provider-outputs-of-replaced-cluster"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "replacement of")
	t.mention(found, "module.eks.aws_eks_cluster.this is replaced")
}

test_cluster_replaced_behind_coalesce if {
	found := judge(t.plan("provider-coalesced-name-of-replaced-cluster"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "replacement of")
	t.mention(found, "module.eks.aws_eks_cluster.this is replaced")
}

test_manifest_with_a_new_cluster if {
	found := judge(t.plan("manifest-planned-with-new-cluster"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "aws_eks_cluster.prod first")
}

test_helm_2_on_an_engine_that_reports_no_error if {
	found := judge(t.plan("helm2-data-source-version-bump"))
	t.are(found, [["deny", "", "provider.helm"]])
	t.mention(found, "helm_release.settings")
}

test_helm_3_plans_to_recreate if {
	found := judge(t.plan("helm3-locals-data-source-tag-change"))
	t.are(found, [["deny", "", "provider.helm"]])
	t.mention(found, "for deleted")
}

test_block_removed if {
	found := judge(t.plan("aws-auth-orphaned-without-provider"))
	t.are(found, [["deny", "", "module.eks.kubernetes_config_map.aws_auth"]])
	t.mention(found, "localhost")
	t.mention(found, "removed block")
}

test_alias_not_passed if {
	found := judge(t.plan("provider-alias-not-passed-to-module"))
	t.are(found, [["deny", "", "module.aws_auth.kubernetes_config_map_v1_data.this"]])
	t.mention(found, "kubernetes = kubernetes.prod")
}

test_never_configured if {
	eks := t.edited("ok-provider-exec-passes-assumed-role", {"provider": {"settings": [], "declared": false}})
	found := judge(eks)
	t.are(found, [["deny", "", "kubernetes_namespace_v1.payments"]])
	t.mention(found, "empty block")
}

test_warns_when_the_refresh_worked_all_the_same if {
	eks := t.edited("provider-data-source-version-bump", {"provider": {"objects.0.planned": true}})
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "kubernetes_namespace_v1.payments")
}

test_data_source_that_cannot_be_read if {
	eks := t.edited("provider-data-source-version-bump", {"provider": {
		"objects.0.action": "read",
		"objects.0.exists": false,
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "kubernetes_namespace_v1.payments")
}

test_quiet_on_an_empty_block if {
	eks := t.edited("ok-provider-exec-passes-assumed-role", {"provider": {"settings": []}})
	judge(eks) == set()
}

test_quiet_on_a_first_apply if judge(t.plan("ok-first-apply-aws-auth-before-node-group")) == set()

test_quiet_on_module_outputs if judge(t.plan("ok-provider-module-outputs-version-bump")) == set()

test_quiet_on_a_literal_name if judge(t.plan("ok-provider-data-source-literal-name")) == set()

test_quiet_on_helm_3_with_module_outputs if judge(t.plan("ok-helm3-module-outputs-tag-change")) == set()

test_fix_names_every_postponed_data_source if {
	found := judge(t.plan("provider-data-source-version-bump"))
	t.mention(found, "# in data.aws_eks_cluster.prod")
	t.mention(found, "# in data.aws_eks_cluster_auth.prod")
}

test_cluster_switched_off_under_its_objects if {
	found := judge(t.plan("cluster-counted-out-under-its-objects"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, "kubernetes_namespace_v1.apps")
}

test_quiet_on_a_destroy if judge(t.plan("whole-stack-destroyed")) == set()

test_no_credentials_for_a_new_cluster if {
	found := judge(t.plan("provider-without-credentials-new-cluster"))
	t.are(found, [["deny", "", "provider.kubernetes"]])
	t.mention(found, `"get-token"`)
}

test_no_credentials_for_a_cluster_that_is_there if {
	eks := t.edited("provider-without-credentials-new-cluster", {"cluster": {"action": "none"}})
	t.are(judge(eks), [["warn", "", "provider.kubernetes"]])
}

test_an_unconfigured_provider_strands_nothing_that_it_forgets if {
	forgotten := object.union(t.plan("ok-provider-exec-passes-assumed-role").providers[0].objects[0], {"action": "forget"})
	changes := {"provider": {"settings": [], "declared": false, "objects": [forgotten]}}
	judge(t.edited("ok-provider-exec-passes-assumed-role", changes)) == set()
}

test_a_cluster_without_a_count_is_not_switched_off if {
	judge(t.edited("cluster-counted-out-under-its-objects", {"cluster": {"address": "aws_eks_cluster.this"}})) == set()
}

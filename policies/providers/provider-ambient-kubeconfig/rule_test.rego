package eksgate.rules.provider_ambient_kubeconfig_test

import data.eksgate.rules.provider_ambient_kubeconfig as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_path_without_a_context if {
	found := judge(t.plan("provider-current-context-is-another-cluster"))
	t.are(found, [["warn", "", "provider.kubernetes"]])
	t.mention(found, "kubernetes_config_map_v1_data.aws_auth")
	t.mention(found, "config_context")
}

test_existing_when_nothing_changes if {
	eks := t.edited("provider-current-context-is-another-cluster", {"provider": {"objects.0.action": "none"}})
	found := judge(eks)
	t.are(found, [["warn existing", "", "provider.kubernetes"]])
}

test_empty_block if {
	eks := t.edited("provider-current-context-is-another-cluster", {"provider": {"settings": []}})
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubernetes"]])
}

test_kubectl_by_default if {
	eks := t.edited("provider-current-context-is-another-cluster", {"provider": {
		"type": "kubectl",
		"address": "provider.kubectl",
		"settings": [],
		"declared": false,
	}})
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubectl"]])
}

test_no_block_but_a_refresh_that_worked if {
	eks := t.edited("provider-current-context-is-another-cluster", {"provider": {
		"settings": [],
		"declared": false,
		"objects.0.exists": true,
	}})
	found := judge(eks)
	t.are(found, [["warn", "", "provider.kubernetes"]])
}

test_quiet_without_objects if {
	eks := t.edited("provider-current-context-is-another-cluster", {"provider": {"objects": []}})
	judge(eks) == set()
}

test_quiet_with_a_pinned_context if judge(t.plan("ok-provider-kubeconfig-context-pinned")) == set()

test_quiet_with_a_host if judge(t.plan("ok-provider-exec-passes-assumed-role")) == set()

test_quiet_when_nothing_configures_it if judge(t.plan("provider-alias-not-passed-to-module")) == set()

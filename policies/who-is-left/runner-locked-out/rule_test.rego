package eksgate.rules.runner_locked_out_test

import data.eksgate.rules.runner_locked_out as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_row_dropped if {
	found := judge(t.plan("aws-auth-update-drops-runner-row"))
	t.are(found, [["deny", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, `resource "aws_eks_access_entry"`)
}

test_no_grant_on_a_new_cluster if {
	found := judge(t.plan("runner-has-no-grant-on-new-cluster"))
	t.are(found, [["deny", "role/ci-deployer", "kubernetes_namespace_v1.payments"]])
	t.mention(found, "AmazonEKSClusterAdminPolicy")
}

test_left_with_a_view_policy if {
	eks := t.edited("aws-auth-update-drops-runner-row", {"role/atlantis": {
		"after.level": "limited",
		"after.policies": [t.access_policy("AmazonEKSViewPolicy", [])],
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]])
}

test_warns_when_left_with_a_group if {
	eks := t.edited("aws-auth-update-drops-runner-row", {"role/atlantis": {
		"after.level": "limited",
		"after.groups": ["deployers"],
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]])
}

test_warns_when_it_may_be_the_creator if {
	eks := t.edited("aws-auth-update-drops-runner-row", {"role/atlantis": {"after.level": "unknown"}})
	found := judge(eks)
	t.are(found, [["warn", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]])
}

test_warns_when_a_grant_may_be_out_of_sight if {
	eks := t.edited("runner-has-no-grant-on-new-cluster", {"cluster": {
		"action": "none",
		"after.mode": "API_AND_CONFIG_MAP",
	}})
	found := judge(eks)
	t.are(found, [["warn", "role/ci-deployer", "kubernetes_namespace_v1.payments"]])
	t.mention(found, "no known")
}

test_a_live_read_leaves_no_doubt if {
	eks := t.edited("runner-has-no-grant-on-new-cluster", {"cluster": {
		"action": "none",
		"after.mode": "API_AND_CONFIG_MAP",
		"live.entries": true,
		"live.aws_auth": true,
	}})
	found := judge(eks)
	t.are(found, [["deny", "role/ci-deployer", "kubernetes_namespace_v1.payments"]])
}

test_notes_when_an_admin_who_leaves_may_be_the_assumed_role if {
	eks := t.edited("aws-auth-update-drops-runner-row", {
		"provider": {"assumed_role": "unknown", "assumed_role_unknown": true},
		"role/atlantis": {"runner": false},
	})
	found := judge(eks)
	t.are(found, [["note", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "--runner")
}

test_no_grant_in_api_mode if {
	eks := t.edited("runner-has-no-grant-on-new-cluster", {"cluster": {"action": "none"}})
	found := judge(eks)
	t.are(found, [["deny", "role/ci-deployer", "kubernetes_namespace_v1.payments"]])
}

test_quiet_when_a_principal_is_unknown if {
	eks := t.edited("runner-has-no-grant-on-new-cluster", {"role/ops": {"kind": "unknown"}})
	judge(eks) == set()
}

test_quiet_when_a_refresh_has_proved_its_access if {
	eks := t.edited("runner-has-no-grant-on-new-cluster", {
		"cluster": {"action": "none", "after.mode": "API_AND_CONFIG_MAP"},
		"provider": {"objects.0.exists": true},
	})
	judge(eks) == set()
}

test_quiet_when_the_objects_are_destroyed_first if {
	eks := t.edited("aws-auth-update-drops-runner-row", {
		"provider": {
			"objects.0.action": "delete",
			"objects.0.depends_on": ["aws_eks_access_entry.runner"],
			"objects.1.action": "delete",
			"objects.1.depends_on": ["aws_eks_access_entry.runner"],
		},
		"role/atlantis": {"grants.0.address": "aws_eks_access_entry.runner"},
	})
	judge(eks) == set()
}

test_quiet_without_objects_in_the_cluster if {
	eks := t.edited("aws-auth-update-drops-runner-row", {"provider": {"objects": []}})
	judge(eks) == set()
}

test_quiet_when_a_new_runner_may_be_the_creator if judge(t.plan("ok-provider-exec-passes-assumed-role")) == set()

test_quiet_when_someone_else_leaves if judge(t.plan("ok-aws-auth-leaver-row-removed")) == set()

test_fix_orders_the_objects_after_the_grant if {
	found := judge(t.plan("runner-has-no-grant-on-new-cluster"))
	t.mention(found, "# in kubernetes_namespace_v1.payments")
	t.mention(found, "depends_on = [aws_eks_access_policy_association.prod_ci-deployer_access]")
}

test_its_group_loses_its_binding if {
	found := judge(t.plan("runner-group-loses-its-binding"))
	t.are(found, [["deny", "role/pipeline", "kubernetes_cluster_role_binding_v1.deployers"]])
	t.mention(found, "stops binding role/pipeline to cluster-admin")
}

test_warns_when_its_username_stays_bound if {
	own := object.union(t.admin_binding("others"), {"role": "edit", "users": ["pipeline"]})
	eks := t.edited("runner-group-loses-its-binding", {
		"cluster": {"bindings.-": own},
		"role/pipeline": {"before.username": "pipeline", "after.username": "pipeline"},
	})
	t.are(judge(eks), [["warn", "role/pipeline", "kubernetes_cluster_role_binding_v1.deployers"]])
}

test_warns_when_it_only_gets_to_read if {
	found := judge(t.plan("first-apply-runner-has-view-only"))
	t.are(found, [["warn", "role/ci-deployer", "kubernetes_namespace_v1.billing"]])
	t.mention(found, "only be able to read")
}

test_no_entry_is_offered_for_a_deleted_role if {
	found := judge(t.edited("aws-auth-update-drops-runner-row", {"role/atlantis": {"after.exists": false}}))
	t.mention(found, "keep the role and its grant")
	{t.rendered(finding) | some finding in found} == {""}
}

test_admin_policy_cannot_bind if {
	found := judge(t.plan("runner-binds-view-under-admin-policy"))
	t.are(found, [["deny", "role/ci-deployer", "kubernetes_role_binding_v1.support_view"]])
	t.mention(found, "needs bind on clusterroles.rbac.authorization.k8s.io named view in namespace orders")
}

test_quiet_when_a_group_adds_what_the_policy_lacks if {
	judge(t.plan("ok-runner-group-covers-what-admin-policy-lacks")) == set()
}

# The runner's row goes, and its objects are in a state that was not planned.
elsewhere(runner, cluster) := judge(t.edited("aws-auth-update-drops-runner-row", {
	"eks": {"providers": []},
	"role/atlantis": runner,
	"cluster": cluster,
}))

test_a_named_runner_needs_no_objects_in_sight if {
	locked_out := [["deny", "role/atlantis", "kubernetes_config_map_v1.aws_auth"]]
	t.are(elsewhere({"runner_sources": ["configured"]}, {}), locked_out)
	t.are(elsewhere({"runner_sources": ["live"]}, {"live.rbac": true}), locked_out)
	t.mention(elsewhere({"runner_sources": ["configured"]}, {}), "the next plan of any state")
}

test_a_mere_caller_does if {
	elsewhere({"runner_sources": ["caller"]}, {}) == set()
	elsewhere({"runner_sources": ["live"]}, {}) == set()
}

test_a_named_runner_may_hand_over_and_go if {
	gone := {"runner_sources": ["configured"], "after.exists": false}
	count(elsewhere(gone, {})) == 1
	heir := {"runner": true, "runner_sources": ["configured"], "after": {"level": "admin"}}
	elsewhere(gone, {"principals.-": heir}) == set()
}

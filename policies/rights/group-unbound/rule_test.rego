package eksgate.rules.group_unbound_test

import data.eksgate.rules.group_unbound as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_misspelt_group if {
	found := judge(t.plan("aws-auth-row-names-unbound-group"))
	t.are(found, [["note", "role/audit", "kubernetes_config_map_v1.aws_auth"]])
	t.mention(found, "auditors")
}

test_unbound_already if {
	eks := t.edited("aws-auth-row-names-unbound-group", {"role/audit": {"before.groups": ["auditor"]}})
	found := judge(eks)
	t.are(found, [["note existing", "role/audit", "kubernetes_config_map_v1.aws_auth"]])
}

test_quiet_when_bound if {
	eks := t.edited("aws-auth-row-names-unbound-group", {"role/audit": {"after.groups": ["auditors"]}})
	judge(eks) == set()
}

test_quiet_on_built_in_groups if {
	eks := t.edited(
		"aws-auth-row-names-unbound-group",
		{"role/audit": {"after.groups": ["system:nodes", "eks:kube-proxy-windows"]}},
	)
	judge(eks) == set()
}

test_quiet_when_bindings_live_elsewhere if {
	eks := t.edited("aws-auth-row-names-unbound-group", {"cluster": {"bindings": []}})
	judge(eks) == set()
}

test_deleting_the_only_binding_is_news if {
	eks := t.edited("aws-auth-row-names-unbound-group", {
		"role/audit": {"before.groups": ["auditor"]},
		"cluster": {"bindings": [object.union(t.admin_binding("auditor"), {"action": "delete", "after": false})]},
	})
	some found in judge(eks)
	[found.kind, found.principal] == ["note", t.arn("role/audit")]
}

test_new_entry_that_grants_nothing_in_sight if {
	t.mention(judge(t.plan("developers-entry-grants-nothing")), "group developers")
}

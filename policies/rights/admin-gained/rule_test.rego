package eksgate.rules.admin_gained_test

import data.eksgate.rules.admin_gained as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_aggregation_widens_the_holders_of_view if {
	found := judge(t.plan("secrets-aggregated-into-view"))
	{finding.principal | some finding in found} == {t.arn("role/analyst")}
	t.mention(found, "kubernetes_cluster_role_v1.helm_history widens view: get, list secrets")
	t.mention(found, "read the secrets of kube-system")
}

test_quiet_on_view_of_kube_system if judge(t.plan("ok-plain-demotions-and-wildcard-scope")) == set()

test_quiet_when_names_change if judge(t.plan("ok-group-and-username-renamed-on-both-sides")) == set()

test_quiet_when_the_rights_before_cover_those_after if {
	eks := t.plan("secrets-aggregated-into-view")
	rows := [object.union(row, {"gains": false}) | some row in eks.access]
	judge(object.union(eks, {"access": rows})) == set()
}

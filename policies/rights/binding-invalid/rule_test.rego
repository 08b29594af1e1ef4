package eksgate.rules.binding_invalid_test

import data.eksgate.rules.binding_invalid as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

# The second binding is the side of the updated one that comes after the apply.
with_subject(kind, api_group) := judge(t.edited("binding-subject-in-a-wrong-api-group", {"cluster": change})) if {
	change := {"bindings.1.subject_forms": [{"kind": kind, "api_group": api_group}]}
}

test_misspelled_api_group if {
	found := judge(t.plan("binding-subject-in-a-wrong-api-group"))
	t.are(found, [["deny", "", "kubernetes_cluster_role_binding_v1.audit"]])
	t.mention(found, `the API group "rbac.authorization.k8s.io"`)
}

test_service_account_in_the_rbac_group if {
	t.mention(with_subject("ServiceAccount", "rbac.authorization.k8s.io"), `the API group ""`)
}

test_kind_in_lower_case if t.mention(with_subject("group", ""), "in that letter case")

test_cluster_wide_binding_to_a_role if {
	found := judge(t.edited("binding-label-renamed", {"cluster": {"bindings.1.role_kind": "Role"}}))
	t.mention(found, "refer to a ClusterRole")
}

test_quiet_for_what_is_unset if {
	every form in [["Group", ""], ["ServiceAccount", ""], ["", ""]] {
		with_subject(form[0], form[1]) == set()
	}
}

package eksgate.rules.cluster_busy_test

import data.eksgate.rules.cluster_busy as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_update_in_progress if {
	eks := t.edited("ok-version-bump", {"cluster": {
		"live.status": "ACTIVE",
		"live.updates": ["EndpointAccessUpdate"],
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "EndpointAccessUpdate")
	t.mention(found, "list-updates --name prod")
}

test_cluster_updating if {
	eks := t.edited("ok-version-bump", {"cluster": {"live.status": "UPDATING"}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "UPDATING")
}

test_identity_provider_creating if {
	eks := t.edited("ok-version-bump", {"cluster": {
		"live.status": "ACTIVE",
		"dependencies": [t.identity_provider("sso", "none", "CREATING")],
		"dependencies.0.before.since": "2026-01-05T09:00:00Z",
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "sso is CREATING")
	t.mention(found, "2026-01-05T09:00:00Z")
}

test_identity_provider_change_has_to_wait if {
	eks := t.edited("identity-provider-client-rotated", {"cluster": {"live.status": "UPDATING"}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_identity_provider_config.sso"]])
}

test_only_a_note_when_the_plan_needs_no_update if {
	eks := t.edited("ok-no-changes", {"cluster": {"live.status": "UPDATING"}})
	found := judge(eks)
	t.are(found, [["note", "", "aws_eks_cluster.this"]])
	t.mention(found, "UPDATING")
}

test_quiet_when_the_cluster_is_idle if {
	eks := t.edited("ok-version-bump", {"cluster": {
		"live.status": "ACTIVE",
		"dependencies": [t.identity_provider("sso", "none", "ACTIVE")],
	}})
	judge(eks) == set()
}

test_quiet_without_a_live_read if {
	eks := t.edited(
		"ok-version-bump",
		{"cluster": {"dependencies": [t.identity_provider("sso", "none", "CREATING")]}},
	)
	judge(eks) == set()
}

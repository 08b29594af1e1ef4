package eksgate.rules.kms_key_lost_test

import data.eksgate.rules.kms_key_lost as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_key_swapped if {
	found := judge(t.plan("kms-key-swapped-for-module-key"))
	t.are(found, [["deny", "", "aws_kms_key.eks"]])
	t.mention(found, "from = aws_kms_key.eks")
}

test_key_disabled if {
	eks := t.edited("ok-kms-alias-renamed", {"cluster": {"dependencies.0.after.status": "DISABLED"}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_kms_key.eks"]])
	t.mention(found, "is_enabled = true")
}

test_key_disabled_already if {
	eks := t.edited("ok-kms-alias-renamed", {"cluster": {
		"dependencies.0.before.status": "DISABLED",
		"dependencies.0.after.status": "DISABLED",
	}})
	found := judge(eks)
	t.are(found, [["deny existing", "", "aws_kms_key.eks"]])
}

test_a_live_read_finds_it_unusable if {
	eks := t.edited("ok-kms-alias-renamed", {"cluster": {"live.health": ["KmsKeyMarkedForDeletion"]}})
	found := judge(eks)
	t.are(found, [["deny existing", "", "aws_eks_cluster.this"]])
	t.mention(found, "cancel-key-deletion")
}

test_quiet_on_another_health_issue if {
	eks := t.edited("ok-kms-alias-renamed", {"cluster": {"live.health": ["IamRoleNotFound"]}})
	judge(eks) == set()
}

test_quiet_when_the_alias_changes if judge(t.plan("ok-kms-alias-renamed")) == set()

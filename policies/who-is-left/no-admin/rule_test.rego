package eksgate.rules.no_admin_test

import data.eksgate.rules.no_admin as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_nobody if {
	eks := t.edited("ok-new-cluster-daemon-addons-before-nodes", {"role/platform-admin": {"after.level": "limited"}})
	count(judge(eks)) == 1
}

test_quiet_with_an_admin if judge(t.plan("ok-new-cluster-daemon-addons-before-nodes")) == set()

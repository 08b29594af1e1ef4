package eksgate.rules.webhook_race_test

import data.eksgate.rules.webhook_race as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_a_release_races_the_controller if {
	found := judge(t.plan("release-races-balancer-webhook"))
	t.are(found, [["warn", "", "helm_release.balancer"]])
	t.mention(found, "in helm_release.secrets")
}

test_the_controller_does_not_wait_for_its_pods if {
	changes := {"cluster": {"provisions.3.shortfalls.0.cause": "no-wait"}}
	t.mention(judge(t.edited("release-races-balancer-webhook", changes)), "wait = true")
}

test_quiet_when_it_waits if judge(t.plan("ok-release-waits-for-balancer")) == set()

package eksgate.rules.restart_needed_test

import data.eksgate.rules.restart_needed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

case := "irsa-trust-dropped-under-running-pods"

test_one_step_to_pod_identity if {
	found := judge(t.plan(case))
	t.are(found, [["warn", "", "aws_iam_role.invoicer"]])
	t.mention(found, "Restart the pods in orders")
}

test_quiet_while_the_old_trust_stays if judge(t.plan("ok-irsa-swapped-for-pod-identity")) == set()

test_quiet_when_the_apply_restarts_them if {
	judge(t.edited(case, {"cluster": {"restarted": ["orders/invoicer"]}})) == set()
}

test_quiet_when_new_pods_fail_too if judge(t.plan("irsa-trust-moves-to-another-namespace")) == set()

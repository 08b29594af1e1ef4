package eksgate.rules.auto_mode_disabled_test

import data.eksgate.rules.auto_mode_disabled as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_turned_off if count(judge(t.plan("auto-mode-turned-off"))) == 1

test_quiet_while_it_stays_on if judge(t.plan("ok-core-addons-dropped-on-auto-mode")) == set()

test_a_built_in_pool_goes if {
	pools := {"before.node_pools": ["general-purpose", "system"], "after.node_pools": ["system"], "after.auto_mode": true}
	found := judge(t.edited("auto-mode-turned-off", {"cluster": pools}))
	{f.kind | some f in found} == {"warn"}
	t.mention(found, "runs in general-purpose")
}

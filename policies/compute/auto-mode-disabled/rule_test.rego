package eksgate.rules.auto_mode_disabled_test

import data.eksgate.rules.auto_mode_disabled as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_turned_off if count(judge(t.plan("auto-mode-turned-off"))) == 1

test_quiet_while_it_stays_on if judge(t.plan("ok-core-addons-dropped-on-auto-mode")) == set()

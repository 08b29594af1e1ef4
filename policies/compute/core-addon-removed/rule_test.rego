package eksgate.rules.core_addon_removed_test

import data.eksgate.rules.core_addon_removed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_deleted if t.mention(judge(t.plan("vpc-cni-addon-deleted")), "new pods get no addresses")

test_quiet_with_preserve if judge(t.plan("ok-coredns-handed-over-with-preserve")) == set()

test_quiet_on_auto_mode if judge(t.plan("ok-core-addons-dropped-on-auto-mode")) == set()

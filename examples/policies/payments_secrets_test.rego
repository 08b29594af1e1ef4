package eksgate.rules.payments_secrets_test

import data.eksgate.rules.payments_secrets

# regal ignore:function-arg-return
model(name) := eksgate.model($"../../testdata/plans/{name}/plan.json")

test_view_of_the_whole_cluster_comes_to_read_secrets if {
	eks := model("secrets-aggregated-into-view")
	found := payments_secrets.deny with input.eks as eks
	found == {"arn:aws:iam::123456789012:role/analyst could newly read secrets in payments on shop"}
}

test_quiet_when_the_same_people_read_them if {
	eks := model("ok-group-and-username-renamed-on-both-sides")
	count(payments_secrets.deny) == 0 with input.eks as eks
}

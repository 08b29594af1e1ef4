package eksgate.rules.endpoint_unreachable_test

import data.eksgate.rules.endpoint_unreachable as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

test_warns_when_public_access_is_closed if {
	eks := t.edited("public-endpoint-closed", {"cluster": {"nat_addresses": ["198.51.100.7"]}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.this"]])
	t.mention(found, "public access off")
}

test_warns_when_narrowed_with_no_nat_in_sight if {
	eks := t.edited("public-cidrs-narrowed-without-private-access", {"cluster": {"nat_addresses": []}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.this"]])
	t.mention(found, "0.0.0.0/0")
	t.mention(found, "NAT")
}

test_nat_address_left_out if {
	eks := t.edited("public-cidrs-narrowed-without-private-access", {"cluster": {"nat_addresses": ["198.51.100.7"]}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "198.51.100.7")
	t.mention(found, "endpoint_private_access = true")
}

test_warns_when_the_nat_address_is_allowed if {
	eks := t.edited("public-cidrs-narrowed-without-private-access", {"cluster": {"nat_addresses": ["203.0.113.7"]}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.this"]])
}

test_warns_when_only_ipv6_remains if {
	eks := t.edited("ok-public-cidrs-widened", {"cluster": {"after.public_cidrs": ["2001:db8::/32"]}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.this"]])
	t.mention(found, "198.51.100.17/32")
}

test_private_access_closed_under_a_narrow_list if {
	eks := t.edited("ok-public-cidrs-widened", {"cluster": {
		"nat_addresses": ["198.51.100.7"],
		"after.private_access": false,
	}})
	found := judge(eks)
	t.are(found, [["deny", "", "aws_eks_cluster.this"]])
	t.mention(found, "private access off")
}

test_an_empty_list_meant_everyone if {
	eks := t.edited("public-cidrs-narrowed-without-private-access", {"cluster": {
		"nat_addresses": [],
		"before.public_cidrs": [],
	}})
	found := judge(eks)
	t.are(found, [["warn", "", "aws_eks_cluster.this"]])
	t.mention(found, "0.0.0.0/0")
}

test_quiet_when_a_range_is_split if {
	eks := t.edited("ok-public-cidrs-widened", {"cluster": {
		"before.public_cidrs": ["203.0.113.0/24"],
		"after.public_cidrs": ["203.0.113.0/25", "203.0.113.128/25"],
	}})
	judge(eks) == set()
}

test_quiet_when_private_already if {
	eks := t.edited("public-endpoint-closed", {"cluster": {"before.public_access": false}})
	judge(eks) == set()
}

test_quiet_when_widened if judge(t.plan("ok-public-cidrs-widened")) == set()

test_all_of_ipv4_does_not_cover_ipv6 if {
	eks := t.edited("ok-public-cidrs-widened", {"cluster": {
		"before.public_cidrs": ["0.0.0.0/0", "::/0"],
		"after.public_cidrs": ["0.0.0.0/0"],
	}})
	count(judge(eks)) == 1
}

test_new_nat_address_is_on_no_list if {
	t.mention(judge(t.plan("new-cluster-allow-list-omits-nat")), "allocated in this apply")
}

test_quiet_when_the_list_refers_to_it if judge(t.plan("ok-new-cluster-allow-list-holds-nat")) == set()

test_quiet_on_a_new_nat_address_when_all_are_allowed if {
	judge(t.edited("new-cluster-allow-list-omits-nat", {"cluster": {"after.public_cidrs": ["0.0.0.0/0"]}})) == set()
}

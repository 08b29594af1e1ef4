package eksgate.rules.role_policy_detached_test

import data.eksgate.rules.role_policy_detached as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

attachment := "aws_iam_role_policy_attachment.cluster"

# A plan in which the cluster's role loses its policy, and so the need that this met.
detaching(changes, of_need) := t.edited("ok-no-changes", {
	"role/prod-cluster": changes,
	"cluster": {"needs": [object.union(
		{
			"role": t.arn("role/prod-cluster"), "workload": "", "title": "the control plane", "to": "manage nodes",
			"actions": ["ec2:DescribeInstances"], "on": "", "since": "", "vital": true, "doubt": "", "successor": false,
			"before": "met", "during": "unmet", "after": "unmet",
			"detached": [{"arn": "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy", "aws_managed": true}],
		},
		of_need,
	)]},
})

test_replaced_through_depends_on if {
	found := judge(t.plan("node-policies-reattached-by-depends-on"))
	t.are(found, [[
		"deny",
		"role/prod-node-20261225081259344400000001",
		`module.general_nodes.aws_iam_role_policy_attachment.node["AmazonEC2ContainerRegistryReadOnly"]`,
	]])
	t.mention(found, "depends_on from module.general_nodes")
	t.mention(found, "AmazonEKS_CNI_Policy")
	every finding in found {
		not contains(finding.fix, "create_before_destroy")
	}
}

test_role_recreated_without_its_attachments if {
	found := judge(t.plan("node-role-recreated-attachments-stay"))
	t.are(found, [[
		"deny",
		"role/prod-node",
		`aws_iam_role_policy_attachment.node["AmazonEC2ContainerRegistryReadOnly"]`,
	]])
	t.mention(found, "role = aws_iam_role.node.id")
}

test_cluster_policy_detached if {
	eks := detaching(
		{
			"iam_policies.0.action": "delete",
			"iam_policies.0.after": false,
		},
		{},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-cluster", "aws_iam_role_policy_attachment.cluster"]])
	t.mention(found, "AmazonEKSClusterPolicy")
}

test_attachment_replaced_destroy_first if {
	eks := detaching(
		{
			"iam_policies.0.action": "replace",
			"iam_policies.0.replace_paths": ["policy_arn"],
		},
		{},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-cluster", "aws_iam_role_policy_attachment.cluster"]])
	t.mention(found, "attached again")
}

test_attachment_replaced_on_request if {
	found := judge(t.plan("ok-attachment-replaced-on-request"))
	t.are(found, [["warn", "role/ledger-cluster", "aws_iam_role_policy_attachment.cluster"]])
	t.mention(found, "will briefly lose")
}

test_attachment_at_a_new_address if {
	eks := detaching(
		{
			"iam_policies.0.action": "replace",
			"iam_policies.0.resources": t.readdressed("aws_iam_role_policy_attachment"),
		},
		{},
	)
	found := judge(eks)
	t.are(found, [["deny", "role/prod-cluster", "aws_iam_role_policy_attachment.cluster"]])
	t.mention(found, "moved {")
}

test_a_minor_loss_blocks_unless_an_own_policy_arrives if {
	changes := {"iam_policies.0.action": "delete", "iam_policies.0.after": false}
	t.are(judge(detaching(changes, {"vital": false})), [["deny", "role/prod-cluster", attachment]])
	with_own := object.union(changes, {"iam_policies.-": t.iam_policy("control-plane", "create")})
	t.are(judge(detaching(with_own, {"vital": false})), [["warn", "role/prod-cluster", attachment]])
	t.are(judge(detaching(with_own, {})), [["deny", "role/prod-cluster", attachment]])
}

test_warns_when_a_policy_out_of_sight_may_allow_it if {
	changes := {"iam_policies.0.action": "delete", "iam_policies.0.after": false}
	found := judge(detaching(changes, {"during": "unknown", "after": "unknown"}))
	t.are(found, [["warn", "role/prod-cluster", attachment]])
	t.mention(found, "may lose")
}

test_quiet_on_an_own_policy_that_allows_the_same if judge(t.plan("ok-least-privilege")) == set()

test_quiet_on_an_equivalent_policy if judge(t.plan("ok-node-ecr-policy-swapped")) == set()

test_quiet_when_recreated_with_the_role if judge(t.plan("ok-node-role-recreated-config-map")) == set()

test_quiet_when_the_role_leaves if judge(t.plan("ok-karpenter-retired")) == set()

test_new_exclusive_list_omits_a_policy if {
	found := judge(t.plan("exclusive-attachments-omit-the-registry-policy"))
	t.are(found, [["deny", "role/larch-node", "aws_iam_role_policy_attachments_exclusive.node"]])
	t.mention(found, "keep the policy in policy_arns")
}

test_unknown_exclusive_list_is_a_warning if {
	found := judge(t.plan("ok-exclusive-attachments-unknown-as-a-whole"))
	t.are(found, [["warn", "role/larch-node", "aws_iam_role_policy_attachments_exclusive.node"]])
	t.mention(found, "is not known until the apply")
}

test_quiet_on_an_exclusive_list_that_names_them_all if judge(t.plan("ok-exclusive-attachments-take-over")) == set()

test_the_finding_points_at_what_ties_the_attachment if {
	{f.attribute | some f in judge(t.plan("node-role-recreated-attachments-stay"))} == {"role"}
	{f.attribute | some f in judge(t.plan("node-policies-reattached-by-depends-on"))} == {"policy_arn"}
}

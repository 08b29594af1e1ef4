package eksgate.rules.dependency_removed_test

import data.eksgate.rules.dependency_removed as rule
import data.eksgate.testing as t

# regal ignore:with-outside-test-context
judge(eks) := found if found := t.findings(rule) with input.eks as eks

renamed_group(changes) := judge(t.edited("node-security-group-renamed", {"cluster": changes}))

test_subnet_and_disk_key_go_under_nodes_of_another_state if {
	found := judge(t.plans("units-subnet-and-disk-key-go-under-nodes"))
	t.are(found, [["deny", "", "aws_kms_key.disks"], ["deny", "", `aws_subnet.private["b"]`]])
	t.mention(found, "aws_eks_node_group.general still names it in subnet_ids")
	t.mention(found, "its disk cannot be encrypted")
}

test_a_user_that_lets_go_too_late_is_a_warning if {
	found := judge(t.plan("node-security-group-renamed"))
	t.are(found, [["warn", "", "aws_security_group.database_client"]])
	t.mention(found, "aws_eks_node_group.general uses that")
	t.mention(found, "create_before_destroy = true")
}

test_a_launch_template_can_go_before_its_user_lets_go if {
	renamed_group({"lost_dependencies.0.kind": "launch template"}) == set()
}

reusing(kind) := renamed_group({
	"lost_dependencies.0.kind": kind,
	"lost_dependencies.0.users.0.stays": true,
	"lost_dependencies.0.users.0.name_is_reused": true,
})

test_a_new_object_under_the_old_name_helps_by_its_kind if {
	t.are(reusing("policy"), [["deny", "", "aws_security_group.database_client"]])
	t.are(reusing("instance profile"), [["warn", "", "aws_security_group.database_client"]])
	reusing("key pair") == set()
}

test_quiet_when_the_users_move_first if judge(t.plan("ok-node-security-group-renamed-create-first")) == set()

test_quiet_when_the_users_go_too if judge(t.plan("ok-subnet-leaves-with-its-node-group")) == set()

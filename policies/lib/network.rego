package eksgate.lib

group_name(group) := "the security group that EKS made" if group.own

else := label(group, group.id)

# A security group's ID by reference, where the module can name it.
group_id(group, from) := ref($"{local_address(group)}.vpc_config[0].cluster_security_group_id") if {
	group.own
	in_reach(group, from)
} else := ref($"{local_address(group)}.id") if {
	in_reach(group, from)
} else := group.id if {
	group.id != ""
} else := ref($"{group.address}.id")

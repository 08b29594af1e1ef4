# METADATA
# description: >-
#   What the constraints share. Each test here is undefined for an unknown value, so that none makes a finding of one.
package eksgate.check

import data.eksgate.lib

# A text with no unknown part.
known(value) if {
	is_string(value)
	not contains(value, "(known after apply")
}

# A value that is sure to be set, though it may not be known.
given(value) if value != "(known after apply)"

texts(values) := [text | some text in values; known(text)]

unlike(value, pattern) if {
	known(value)
	not regex.match(pattern, value)
}

longer(value, limit) if {
	known(value)
	count(value) > limit
}

above(value, limit) if {
	is_number(value)
	is_number(limit)
	value > limit
}

# The size of a list or map that has more members than a limit.
beyond(members, limit) := count(members) if {
	not is_string(members)
	count(members) > limit
}

ranges(values) := [text | some text in texts(values); net.cidr_is_valid(text)]

overlaps(some_ranges, others) := [[one, other] |
	some one in ranges(some_ranges)
	some other in ranges(others)
	net.cidr_intersects(one, other)
]

# The parts of an ARN, by name.
arn(value) := {"partition": parts[1], "service": parts[2], "region": parts[3], "account": parts[4]} if {
	known(value)
	parts := split(value, ":")
	parts[0] == "arn"
	count(parts) > 5
}

# The plan's day, or else the last one on which the table of versions was right.
today := object.get(input, "date", data.dated.kubernetes.checked)

# The forms of Kubernetes' names.
dns_label := `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

dns_name := `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`

label_value := `^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`

label_key := `^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`

# The resource of the request's cluster, if a file links cluster_name and some plan or state has it.
cluster := input.links.cluster_name[0]

# Says why a role cannot be passed. A cluster's own role is in its account.
foreign(role) := $"passes a role of the account {arn(role).account}, and works in {input.account}" if {
	arn(role).account != input.account
} else := $"passes a role of the account {arn(role).account}, while its cluster's role is in {own}" if {
	not input.account
	own := arn(cluster.after.role_arn).account
	arn(role).account != own
}

# The VPC of a subnet or security group: its ID, or the address of a new one.
vpc_of(it) := it.after.vpc_id if {
	known(it.after.vpc_id)
} else := vpc.address if {
	vpc := it.links.vpc_id[0]
	vpc.action in lib.adds
}

subnet_vpcs(it) := {vpc_of(subnet) | some subnet in it.links["vpc_config.subnet_ids"]}

cluster_vpc := max(subnet_vpcs(cluster)) if {
	count(subnet_vpcs(cluster)) == 1
} else := cluster.after.vpc_config[0].vpc_id if {
	known(cluster.after.vpc_config[0].vpc_id)
}

outside_vpc(subnet) := $"uses {subnet.address} of {vpc_of(subnet)}, and its cluster is in {cluster_vpc}" if {
	vpc_of(subnet) != cluster_vpc
}

# Without a region, the partition is only the default.
other_partition(value) := $"names {value}, and works in the partition {input.partition}" if {
	regex.match(`^aws[\w-]*$`, arn(value).partition)
	regex.match(`^(us(-gov)?|cn|af|ap|ca|eu|il|me|mx|sa)-[a-z]+-\d+$`, input.region)
	arn(value).partition != input.partition
}

# The cluster is sure to have no access entries after the apply.
lacks_entries if {
	input.cluster.after.mode == "CONFIG_MAP"
	every block in object.get(input.after, "access_config", []) {
		given(object.get(block, "authentication_mode", ""))
	}
}

# The provider sends tags_all, and the user writes tags.
on_tags(why) := {"attribute": "tags", "why": why}

long_tags contains key if {
	some key, value in input.after.tags_all
	some [text, limit] in [[key, 128], [value, 256]]
	longer(text, limit)
}

# A link of the chain, at another resource.
cause(it, attribute, text) := lib.step(it, attribute, $"{it.address} {text}")

# What a finding says of its request as a whole.
setting["label"] := _label

setting["cluster"] := input.cluster.id

setting["principal"] := input.principal.arn

setting["aftermath"] := array.flatten([
	[step | some step in lib.half_done(input.cluster, input.group)],
	[lib.step(input, "version", "the version is sent first, so the upgrade will be done by then") | _is_upgraded],
	[lib.step(input, "", "by then the old one is gone") | input.action == "replace"; not input.resource.create_first],
])

_label := $"the change to cluster {input.cluster.name}" if {
	[input.type, input.action] == ["aws_eks_cluster", "update"]
} else := $"cluster {input.cluster.name}" if {
	input.type == "aws_eks_cluster"
} else := $"node group {input.group.name} of cluster {input.cluster.name}" if {
	input.group
} else := $"{input.address} on cluster {input.cluster.name}" if {
	input.cluster
} else := input.address

_is_upgraded if {
	input.type == "aws_eks_cluster"
	"version" in input.cluster.changes
	lib.minor(input.cluster.after.version) == lib.minor(input.cluster.before.version) + 1
}

# METADATA
# title: The API endpoint is closed or narrowed
# description: >-
#   Whoever connects from outside the allowed ranges is cut off, and without private access so are the nodes.
# custom:
#   family: cluster
#   level: warning
package eksgate.rules.endpoint_unreachable

import data.eksgate.lib

narrowed contains [c, change] if {
	some c in input.eks.clusters
	c.action == "update"
	change := narrowing(c.before, c.after)
}

deny contains lib.on_cluster(c, c, change[0], {
	"msg": $"the nodes of cluster {c.name} will be cut off from its API",
	"chain": [
		lib.step(c, change[0], $"{c.address} {change[1]}"),
		lib.step(
			c,
			"vpc_config",
			$"without private access, nodes connect from the NAT address {lib.listed(cut_off(c))}, which is not allowed",
		),
	],
	"fix": "turn private access on, or allow the NAT addresses",
	"edits": [lib.put(c, "vpc_config.endpoint_private_access", true)],
}) if {
	some [c, change] in narrowed
	count(cut_off(c)) > 0
}

deny contains lib.on_cluster(c, c, "vpc_config.public_access_cidrs", {
	"msg": $"the nodes of cluster {c.name} cannot reach its API",
	"chain": array.concat([lib.step(c, "vpc_config.public_access_cidrs", allowed)], [step |
		some exit in shut_out
		step := lib.step(exit, "", $"nodes leave through the NAT gateway {exit.address}, {address_text(exit)}")
	]),
	"fix": "turn private access on, or add the NAT addresses to public_access_cidrs by reference",
	"edits": [lib.put(c, "vpc_config.endpoint_private_access", true)],
}) if {
	some c in input.eks.clusters
	[c.after.private_access, c.after.all_cidrs] == [false, true]
	shut_out := [exit | some exit in c.exits; exit.new; refuses(c.after, exit)]
	count(shut_out) > 0
	every cidr in c.after.public_cidrs {
		net.cidr_is_valid(cidr)
	}
	allowed := $"private access is off, and public_access_cidrs allows only {lib.listed(c.after.public_cidrs)}"
}

warn contains lib.on_cluster(c, c, change[0], {
	"msg": $"some who reach the API of cluster {c.name} today may be cut off",
	"outcome": json.marshal([c.after.public_access, c.after.private_access, sort(c.after.public_cidrs)]),
	"chain": [lib.step(c, change[0], $"{c.address} {change[1]}")],
	"fix": $"check that {who(c)} can still connect. The AWS API stays reachable, so this can be undone",
}) if {
	some [c, change] in narrowed
	count(cut_off(c)) == 0
}

narrowing(before, after) := ["vpc_config.endpoint_public_access", "turns public access off"] if {
	before.public_access
	not after.public_access
} else := ["vpc_config.public_access_cidrs", $"no longer allows all of {lib.listed(closed)}"] if {
	before.public_access
	closed := [cidr | some cidr in ranges(before); not allows(after, cidr)]
	count(closed) > 0
} else := ["vpc_config.endpoint_private_access", "turns private access off while public access is restricted"] if {
	before.private_access
	not after.private_access
	not allows(after, "0.0.0.0/0")
}

ranges(state) := ["0.0.0.0/0"] if count(state.public_cidrs) == 0

else := state.public_cidrs

allows(state, cidr) if {
	state.public_access
	covers(ranges(state), cidr)
}

covers(cidrs, cidr) if cidr in cidrs

covers(cidrs, cidr) if {
	"0.0.0.0/0" in cidrs
	not contains(cidr, ":")
}

covers(cidrs, cidr) if {
	net.cidr_is_valid(cidr)
	some merged in net.cidr_merge([c | some c in cidrs; net.cidr_is_valid(c); contains(c, ":") == contains(cidr, ":")])
	net.cidr_contains(merged, cidr)
}

# A range that is not known yet may be the one that admits the nodes.
cut_off(c) := [address |
	not c.after.private_access
	every cidr in c.after.public_cidrs {
		net.cidr_is_valid(cidr)
	}
	some address in c.nat_addresses
	not allows(c.after, $"{address}/32")
	reached(c.before, $"{address}/32")
]

reached(state, _) if state.private_access

reached(state, cidr) if allows(state, cidr)

who(c) := "people and runners outside the VPC" if c.after.private_access

else := "people, runners and the nodes' NAT addresses"

# An address that the apply allocates cannot be on a list that is known already.
refuses(state, exit) if {
	exit.public_ip == ""
	not allows(state, "0.0.0.0/0")
}

refuses(state, exit) if {
	exit.public_ip != ""
	not allows(state, $"{exit.public_ip}/32")
}

address_text(exit) := "whose address is allocated in this apply" if exit.public_ip == ""

else := $"whose address is {exit.public_ip}"

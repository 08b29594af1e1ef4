# METADATA
# title: aws-auth applies cleanly and does not work
# description: >-
#   Nothing checks aws-auth when it is written, so unreadable YAML or a malformed row silently refuses its
#   principals.
# custom:
#   family: aws-auth
#   level: error
#   supersedes:
#   - last-admin-removed
#   - runner-locked-out
#   - node-access-lost
#   - fargate-auth-migration
package eksgate.rules.aws_auth_invalid

import data.eksgate.lib

writers contains [c, writer] if {
	some c in input.eks.clusters
	some writer in c.aws_auth
	c.after.mode != "API"
}

deny contains lib.on_cluster(c, writer, $"data.{problem.key}", {
	"msg": $"EKS cannot read {problem.key} of cluster {c.name}, and drops all its rows",
	"outcome": problem.key,
	"existing": problem in writer.before.errors,
	"chain": array.concat(
		[lib.step(writer, $"data.{problem.key}", $"{problem.key} in {lib.label(writer, "aws-auth")} {problem.problem}")],
		[lib.step(writer, "", $"that locks out {lib.listed(refused)}") | count(refused) > 0],
	),
	"fix": "write it as a flat list of rows. Building it with yamlencode rules out a slip in the indentation",
}) if {
	some [c, writer] in writers
	some problem in writer.after.errors
	refused := [p.name | some p in c.principals; p.before.via == "aws-auth"; p.after.via == "none"]
}

deny contains lib.on_cluster(c, writer, $"data.{row.key}", {
	"msg": $"a row of {row.key} on cluster {c.name} does not work: {problem[0]}",
	"principal": principal(row),
	"existing": row in old_rows,
	"chain": [lib.step(
		writer,
		$"data.{row.key}",
		$"{lib.label(writer, "aws-auth")} holds the row, and nothing checks it",
	)],
	"fix": problem[1],
	"edits": [edit(writer, row, change) | change := problem[2]],
}) if {
	some [c, writer] in writers
	with_entry := {p.arn | some p in c.principals; p.after.via == "entry"}
	listed := {lower(row.arn) | some row in writer.after.rows}
	old_rows := {row | some row in writer.before.rows}
	some row in writer.after.rows
	row.key != "mapAccounts"
	not row.arn in with_entry
	problem := fault(row, lower(row.without_path) in listed)
}

edit(writer, row, change) := object.union(
	lib.substitute(place(writer), $"data.{row.key}", change[0], change[1], change[2]),
	{"rewrite": [part | change[2] == row.without_path; some part in ["/:role/.*//", ":role/"]]},
)

place(writer) := object.union(writer, {"address": lib.label(writer, "aws-auth")})

kind(row) := "role" if row.key == "mapRoles"

else := "user"

fault(row, listed_without_path) := array.concat(
	[$"it has no {kind(row)}arn{instead(row)}", $"spell the keys {kind(row)}arn, username and groups"],
	respellings(row, $"{kind(row)}arn"),
) if {
	row.arn == ""
} else := [$"{row.arn} is not the ARN of an IAM role or user", "give the ARN of the role or user itself"] if {
	not row.kind in {"role", "user", "root"}
} else := [
	$"{row.arn} has a path, and aws-auth matches only ARNs without one",
	$"write {row.without_path}",
	[$"{kind(row)}arn", row.arn, row.without_path],
] if {
	row.arn != row.without_path
	not listed_without_path
} else := [$"the groups of {row.arn} are not a list of strings", "write groups as a list"] if {
	"groups" in row.mistyped
} else := [$"{row.arn} has no groups{instead(row)}", "spell the key groups"] if {
	count(row.groups) == 0
	count(row.other_keys) > 0
} else := [
	$"{row.arn} is a node without the group {group}",
	"give it system:bootstrappers and system:nodes",
	["groups", $"the groups of {row.arn}", with_node_groups(row)],
] if {
	startswith(row.username, "system:node:")
	group := [g | some g in ["system:nodes", "system:bootstrappers"]; not g in row.groups][0]
}

with_node_groups(row) := {group | some group in array.concat(row.groups, ["system:bootstrappers", "system:nodes"])}

respellings(row, key) := [["key", other, key] |
	some other in row.other_keys
	regex.replace(lower(other), `[_-]`, "") == key
]

instead(row) := $", only {lib.listed(row.other_keys)}" if count(row.other_keys) > 0

else := ""

principal(row) := row.arn if row.kind in {"role", "user"}

else := ""

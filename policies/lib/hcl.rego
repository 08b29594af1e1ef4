package eksgate.lib

quoted(text) := replace(replace(json.marshal(text), "${", "$${"), "%{", "%%{")

shell(text) := text if regex.match(`^[\w:/.@=+,-]+$`, text)

else := $"'{replace(text, "'", `'\''`)}'"

# One command line flag for each resource: -replace=ADDRESS.
flags(name, resources) := concat(" ", [$"-{name}={shell(resource.address)}" | some resource in resources])

bare_name(principal) := regex.replace(principal.name, `^.*/`, "")

# A resource's address within its own module.
local_address(resource) := trim_prefix(resource.address, $"{resource.module}.")

# The address of the block that declares a resource.
block_address(resource) := regex.replace(resource.address, `\[("(\\.|[^"\\])*"|\d+)\]`, "")

in_reach(resource, from) if {
	resource.address != ""
	resource.action != "delete"
	[resource.plan, resource.module] == [from.plan, from.module]
}

# An attribute by reference where the module can name its resource, and otherwise as a literal.
reference(resource, attribute, from) := $"{local_address(resource)}.{attribute}" if in_reach(resource, from)

else := quoted(resource[attribute])

# What a depends_on in one block has to name, to wait for a resource: its own block, or the module call above it.
dependency(resource, from) := regex.find_n(`^[\w-]+\.[\w-]+`, trim_prefix(resource.address, $"{from.module}."), 1)[0]

# An edit to a block that the user has already.
edit(resource, lines) := $"# in {resource.address}\n{lines}"

moved(from, to) := $"moved \{\n  from = {from.address}\n  to   = {to.address}\n}"

# A removed block cannot name an instance, nor a block that is still declared. So an instance is first moved aside.
removed(resource) := _removed(resource.address) if {
	resource.address == block_address(resource)
} else := $"{moved(resource, {"address": aside})}\n\n{_removed(aside)}" if {
	type := regex.find_n(`[\w-]+`, local_address(resource), 1)[0]
	aside := $"{type}.released_{trim_right(_label(replace(resource.address, $"{type}.", "")), "_")}"
}

_removed(address) := $"removed \{\n  from = {address}\n  lifecycle \{\n    destroy = false\n  }\n}"

_label(text) := regex.replace(text, `[^\w-]+`, "_")

# The edit that undoes the renaming of a role.
keep_name(role) := edit(role, concat("\n", array.concat(
	[$"name = {quoted(bare_name(role))}{{true: "", false: " # in place of name_prefix"}[role.fixed_name]}"],
	[line | role.namesake != ""; line := $"path = {quoted(regex.replace(role.name, `^role|[^/]*$`, ""))}"],
)))

# The resource that is destroyed and the one that is created, when one object changes its address.
readdressing(holding) := [old, new] if {
	old := [r | some r in holding.resources; r.action == "delete"][0]
	new := [r | some r in holding.resources; r.action == "create"; r.address != ""][0]
	old.address != new.address
}

# The blocks, for the root module, that give a principal the rights through an access entry.
entry_blocks(cluster, principal, rights) := concat("\n\n", array.flatten([entry, association, kept])) if {
	root := {"plan": cluster.plan, "module": ""}
	name := regex.replace($"{cluster.name}_{bare_name(principal)}", `^[^A-Za-z_]|[^\w-]`, "_")
	entry := concat("\n", array.flatten([
		$`resource "aws_eks_access_entry" "{name}" \{`,
		$"  cluster_name  = {reference(cluster, "name", root)}",
		$"  principal_arn = {reference(principal, "arn", root)}",
		_entry_arguments(rights),
		_username(rights),
		[line | old := grant(principal, "entry"); old.successor != ""; line := $"\n  depends_on = [{dependency(old, root)}]"],
		"}",
	]))
	new := {"address": $"aws_eks_access_entry.{name}", "module": ""}
	association := [associated(cluster, principal, new, policy) | policy := _policy_for(rights)]
	kept := [moved(old, new) |
		some old in principal.grants
		[old.kind, old.action, old.successor, old.plan] == ["entry", "delete", "", cluster.plan]
		not old.address in {"", new.address}
	]
}

# A binding may name the user. EKS wants a colon before a session's name, and reserves some prefixes.
_username(rights) := [$"\n  user_name = {quoted(rights.username)}" |
	regex.match(`^[\w.@-]+(:|$)`, rights.username)
	not regex.match(`^(system|eks|aws|amazon|iam|arn):`, rights.username)
]

# An association, which takes over from one that the plan destroys: the two would race otherwise.
associated(cluster, principal, entry, policy) := concat("\n\n", array.concat([association_block(cluster, entry, policy)], [moved(old, new) |
	some old in principal.associations
	[old.action, old.policy.name, old.plan, entry.module] == ["delete", policy, cluster.plan, ""]
	grant(principal, "entry").successor == ""
	new := {"address": $"aws_eks_access_policy_association.{_name_after(entry)}_access"}
	not old.address in {"", new.address}
]))

_entry_arguments(rights) := [$"  type          = {quoted(rights.type)}"] if {
	rights.level == "node"
} else := ["", $"  kubernetes_groups = [{concat(", ", groups)}]"] if {
	groups := [quoted(group) | some group in rights.groups; not startswith(group, "system:")]
	count(groups) > 0
} else := []

_policy_for(rights) := "AmazonEKSClusterAdminPolicy" if rights.level == "admin"

_policy_for(rights) := "AmazonEKSAutoNodePolicy" if rights.type == "EC2"

_name_after(entry) := trim_right(_label(trim_prefix(local_address(entry), "aws_eks_access_entry.")), "_")

association_block(cluster, entry, policy) := $`resource "aws_eks_access_policy_association" "{_name_after(entry)}_access" \{
  cluster_name  = {local_address(entry)}.cluster_name
  principal_arn = {local_address(entry)}.principal_arn
  policy_arn    = "arn:{split(cluster.id, ":")[1]}:eks::aws:cluster-access-policy/{policy}"
  access_scope \{
    type = "cluster"
  }
}`

admin := {"level": "admin", "type": "STANDARD", "groups": []}

# The HCL that gives a principal the rights in a way that the cluster's mode reads.
grant_blocks(cluster, principal, rights) := entry_blocks(cluster, principal, rights) if {
	cluster.after.mode != "CONFIG_MAP"
} else := $`# a row for aws-auth
\{
  {principal.kind}arn  = {quoted(regex.replace(principal.arn, `:role/.*/`, ":role/"))}
  username = {quoted(row[0])}
  groups   = [{concat(", ", [quoted(group) | some group in row[1]])}]
}` if {
	row := object.get(_rows, rights.type, [bare_name(principal), ["system:masters"]])
}

# Likewise, unless it is deleted, or keeps an entry, beside which there can be no second.
regrant(cluster, principal, rights) := "" if grant(principal, "entry").after.status != "absent"

else := "" if not principal.after.exists

else := grant_blocks(cluster, principal, rights)

_rows := {
	"EC2_LINUX": ["system:node:{{EC2PrivateDNSName}}", ["system:bootstrappers", "system:nodes"]],
	"EC2_WINDOWS": ["system:node:{{EC2PrivateDNSName}}", ["system:bootstrappers", "system:nodes", "eks:kube-proxy-windows"]],
	"HYBRID_LINUX": ["system:node:{{SessionName}}", ["system:bootstrappers", "system:nodes"]],
	"FARGATE_LINUX": ["system:node:{{SessionName}}", ["system:bootstrappers", "system:nodes", "system:node-proxier"]],
}

# The HCL that raises an entry which the user has already to the given rights.
top_up(cluster, entry, rights) := "" if {
	entry.address == ""
} else := edit(entry, $"type = {quoted(rights.type)}") if {
	rights.level == "node"
} else := association_block(cluster, entry, "AmazonEKSClusterAdminPolicy") if {
	rights.level == "admin"
} else := edit(entry, $"kubernetes_groups = [{concat(", ", [quoted(group) | some group in groups])}]") if {
	groups := array.concat(entry.after.groups, lost_groups(rights, entry.after))
}

package eksgate.lib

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

# What a depends_on in one block has to name, to wait for a resource: its own block, or the module call above it.
dependency(resource, from) := regex.find_n(`^[\w-]+\.[\w-]+`, trim_prefix(resource.address, $"{from.module}."), 1)[0]

# The name of a new block, made of any text.
identifier(text) := regex.replace(trim_right(regex.replace(text, `[^\w-]+`, "_"), "_"), `^[^A-Za-z_]`, "_")

# The resource that is destroyed and the one that is created, when one object changes its address.
readdressing(holding) := [old, new] if {
	old := [r | some r in holding.resources; r.action == "delete"][0]
	new := [r | some r in holding.resources; r.action == "create"; r.address != ""][0]
	old.address != new.address
}

# Rules advise --source only where it was not given.
without_source contains plan.path if {
	some plan in input.eks.plans
	not plan.source_given
}

package eksgate.lib

shell(text) := text if regex.match(`^[\w:/.@=+,-]+$`, text)

else := $"'{replace(text, "'", `'\''`)}'"

# One command line flag for each resource: -replace=ADDRESS.
flags(name, resources) := concat(" ", [$"-{name}={shell(resource.address)}" | some resource in resources])

bare_name(principal) := regex.replace(principal.name, `^.*/`, "")

# A resource's address within its own module.
local_address(resource) := $"{_local_block(resource)}{resource.instance_key}"

_local_block(resource) := "" if {
	resource.address == ""
} else := $"data.{resource.type}.{resource.block_name}" if {
	object.get(resource, "mode", "") == "data"
} else := $"{resource.type}.{resource.block_name}"

# The address of the block that declares a resource.
block_address(resource) := "" if resource.address == ""

else := concat(".", array.flatten([[_module_block(call) | some call in resource.module_calls], _local_block(resource)]))

_module_block(call) := $"module.{call.name}"

# The keys of a resource and of the modules around it.
instance_keys(resource) := {part.instance_key | some part in array.concat(resource.module_calls, [resource])} - {""}

# The module calls that lead on to a resource from the module of another, if that holds it.
calls_from(resource, from) := array.slice(resource.module_calls, depth, count(resource.module_calls)) if {
	depth := count(from.module_calls)
	array.slice(resource.module_calls, 0, depth) == from.module_calls
}

# What stands for the root module where a resource is asked for.
root_of(plan) := {"plan": plan, "module": "", "module_calls": []}

in_reach(resource, from) if {
	resource.address != ""
	resource.action != "delete"
	[resource.plan, resource.module] == [from.plan, from.module]
}

# What a depends_on in one block has to name, to wait for a resource: its own block, or the module call above it.
dependency(resource, from) := _outermost(resource, calls_from(resource, from)) if {
	resource.address != ""
} else := _outermost(resource, resource.module_calls) if {
	resource.address != ""
}

_outermost(resource, calls) := _local_block(resource) if calls == []

else := _module_block(calls[0])

# The name of a new block, made of any text.
identifier(text) := regex.replace(trim_right(regex.replace(text, `[^\w-]+`, "_"), "_"), `^[^A-Za-z_]`, "_")

# A name for a new block that belongs to one instance of a resource.
instance_name(resource) := identifier($"{resource.block_name}{resource.instance_key}")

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

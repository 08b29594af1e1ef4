package eksgate.lib

# The resource at another address that makes a destroyed object anew.
heir(cascade) := [other |
	some other in cascade.heirs
	[other.plan, other.address] != [cascade.plan, cascade.address]
][0]

cascade_steps(cascade) := array.concat(trace_steps(cascade.plan, cascade.trace), _cascade_steps(cascade))

_cascade_steps(cascade) := [
	step(cascade, "", $"{cascade.address} {done[cascade.action]}"),
	step(heir(cascade), "", $"{heir(cascade).address} makes an empty one of the same name"),
] if {
	heir(cascade)
} else := [step(cascade, "", $"{cascade.address} is replaced because of {listed(cascade.replace_paths)}")] if {
	count(cascade.replace_paths) > 0
} else := [step(cascade, "", $"{cascade.address} {done[cascade.action]}")]

# How an object gets to a new address unharmed. Terraform moves nothing to another state, and these providers move
# nothing to another type.
hand_over(old, new) := {"fix": concat(" ", [
	$"{old.address} and {new.address} have shifted.",
	"Give the block a for_each over the names, and a moved block for each object",
])} if {
	"replace" in {old.action, new.action}
} else := {
	"fix": "add a moved block, so that it is not recreated",
	"edits": [moved(old, new)],
} if {
	[old.plan, old.type] == [new.plan, new.type]
} else := {
	"fix": $"forget {old.address} with a removed block, and import it as {new.address}",
	"edits": [removed(old), imported(new, new.import_id)],
}

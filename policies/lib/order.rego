package eksgate.lib

# The step that creates, updates or reads a resource.
making(resource) := {"plan": resource.plan, "address": resource.address, "operation": "make"}

# The step that deletes a resource, or the old object of its replacement.
destroying(resource) := {"plan": resource.plan, "address": resource.address, "operation": "destroy"}

# One step surely ends before another starts. Steps of two plans have no order, and nor has one that its plan lacks.
before(first, second) if {
	first.plan == second.plan
	first != second
	_positions[first] in graph.reachable(_waits[second.plan], [_positions[second]])
}

_positions[{"address": listed.address, "operation": listed.operation, "plan": plan.path}] := position if {
	some plan in input.eks.plans
	some position, listed in plan.steps
	listed.operation != "wait"
}

_waits[plan.path] := {position: listed.waits_for | some position, listed in plan.steps} if some plan in input.eks.plans

package eksgate.lib

# The typed edits that a finding lists under "edits". docs/policies.md describes them.

ref(address) := {"ref": address}

nested(body) := {"block": body}

# An attribute by reference where the module can name its resource, and otherwise as a literal.
reference(resource, attribute, from) := ref($"{local_address(resource)}.{attribute}") if in_reach(resource, from)

else := resource[attribute]

_on(resource, edit) := object.union(edit, {"plan": resource.plan, "address": resource.address})

put(resource, path, value) := _on(resource, {"op": "set", "path": path, "value": value})

unset(resource, path) := _on(resource, {"op": "unset", "path": path})

append(resource, path, value) := _on(resource, {"op": "append", "path": path, "value": value})

drop(resource, path, value) := _on(resource, {"op": "drop", "path": path, "value": value})

# Changes one text within an argument. The name is what the reader knows it by, such as rolearn.
substitute(resource, path, name, old, new) := _on(
	resource,
	{"op": "replace", "path": path, "name": name, "old": old, "value": new},
)

depend(resource, other) := append(resource, "depends_on", ref(dependency(other, resource)))

# A new block, in the module of a resource.
add(beside, header, body) := {"op": "add", "plan": beside.plan, "module": beside.module, "header": header, "body": body}

moved(from, to) := _on(from, {"op": "moved", "to": to.address})

removed(resource) := _on(resource, {"op": "removed"})

imported(resource, id) := _on(resource, {"op": "import", "id": id})

# A change that no edit can make.
remark(resource, text) := _on(resource, {"remark": text, "advice": true})

# Edits that would undo what the author intends are shown, and never made.
advice(edits) := [object.union(edit, {"advice": true}) | some edit in edits]

# The edits that let an old and a new object exist side by side.
name_by_prefix(resource, argument, name, longest) := [
	put(resource, $"{argument}_prefix", $"{substring(name, 0, longest)}-"),
	unset(resource, argument),
]

# The edits that undo the renaming of a role.
keep_name(role) := advice(array.flatten([
	put(role, "name", bare_name(role)),
	[unset(role, "name_prefix") | not role.fixed_name],
	[put(role, "path", regex.replace(role.name, `^role|[^/]*$`, "")) | role.namesake != ""],
]))

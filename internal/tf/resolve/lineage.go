package resolve

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Lineage says where the value of an argument comes from.
type Lineage struct {
	// Written is false when the configuration does not set the argument.
	Written bool
	// Planned is the value that Terraform had while planning, and Applied the one that it will have.
	// Each is unknown unless it is a constant, or Setting could evaluate the source.
	Planned, Applied val.Value
	// Pooled is true when the origins are those of a larger expression, such as Helm 3's one argument.
	Pooled bool
	// Origins lists the resources that the argument reads by references in sight, nearest first.
	Origins []Origin
	// Inputs lists the known values that it is built from. The plan does not say how.
	Inputs []val.Value
	// Variables lists the variables of the root module that it reads.
	Variables []string
	// Keys lists the instance keys that were in use on the way.
	Keys []string

	hidden []hiding
}

// Origin is an attribute of a resource that an argument reads.
type Origin struct {
	Resource  *planparse.Resource
	Attribute string
	Unknown   bool
	// Trace leads from the argument to the resource.
	Trace []Step
}

// hiding is a local that could not be read, and the way to it.
type hiding struct {
	*reach
	trace []Step
}

// reach is all that the locals of a module instance may read: whatever is in it, and whatever it is given.
type reach struct {
	module string
	given  map[*planparse.Resource]Origin
	hidden []hiding
}

// Opaque reports whether the way led through a local that could not be read.
func (l Lineage) Opaque() bool { return len(l.hidden) > 0 }

// Candidate reports whether a resource is within the reach of such a local, so that the argument may read it.
func (l Lineage) Candidate(resource *planparse.Resource) (Origin, bool) {
	return candidateBehind(l.hidden, resource)
}

func candidateBehind(locals []hiding, resource *planparse.Resource) (Origin, bool) {
	for _, local := range locals {
		origin, ok := local.given[resource]
		if !ok && local.holds(resource) {
			origin = Origin{Resource: resource, Unknown: !resource.After.Known(), Trace: []Step{StepOf(resource, "")}}
			ok = true
		}
		if !ok {
			origin, ok = candidateBehind(local.hidden, resource)
		}
		if ok {
			origin.Trace = slices.Concat(local.trace, origin.Trace)
			return origin, true
		}
	}
	return Origin{}, false
}

func (r *reach) holds(resource *planparse.Resource) bool {
	rest, ok := strings.CutPrefix(resource.Module, r.module)
	isInside := r.module == "" || rest == "" || rest[0] == '.'
	return ok && isInside && resource.Remains() && resource.Action != op.Forget
}

// Step is one link of a trace.
type Step struct {
	// Kind is resource, data, variable, local, output or depends_on.
	Kind      string
	Address   string
	Attribute string
	// Type is that of the resource or data source at the address.
	Type string
	// Action is what the plan does to a resource or data source.
	Action op.Action
	// Changes names the attributes that an update changes, or that force a replacement.
	Changes []string
}

// StepOf describes a resource as a link of a trace.
func StepOf(resource *planparse.Resource, attribute string) Step {
	step := Step{
		Kind: "resource", Address: resource.Address, Attribute: attribute, Type: resource.Type,
		Action: resource.Action, Changes: resource.ReplacePaths,
	}
	if resource.IsData() {
		step.Kind = "data"
	}
	if resource.Action == op.Update {
		step.Changes = resource.Changed()
	}
	return step
}

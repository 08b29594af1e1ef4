package resolve

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Answer says where the value of an argument comes from.
type Answer struct {
	// Written is false when the configuration does not set the argument.
	Written bool
	// Planned is the value that Terraform had while planning, and Applied the one that it will have.
	// Each is unknown unless it is a constant, or Setting could evaluate the source.
	Planned, Applied val.Value
	// Pooled is true when the origins are those of a larger expression, such as Helm 3's one argument.
	Pooled bool
	// Origins lists the resources that the argument reads, nearest first.
	Origins []Origin
	// Inputs lists the known values that it is built from. The plan does not say how.
	Inputs []val.Value
}

// Origin is an attribute of a resource that an argument reads.
type Origin struct {
	Resource  *planparse.Resource
	Attribute string
	Unknown   bool
	// Candidate is true when the way led through a local that could not be read,
	// so that the resource is merely within its reach.
	Candidate bool
	// SameKey is true when the resource has an instance key that was in use on the way.
	SameKey bool
	// Trace leads from the argument to the resource.
	Trace []Step
}

// Step is one link of a trace.
type Step struct {
	// Kind is resource, data, variable, local, output or depends_on.
	Kind      string
	Address   string
	Attribute string
	// Action is what the plan does to a resource or data source.
	Action planparse.Action
	// Changes names the attributes that an update changes, or that force a replacement.
	Changes []string
}

// StepOf describes a resource as a link of a trace.
func StepOf(resource *planparse.Resource, attribute string) Step {
	step := Step{Kind: "resource", Address: resource.Address, Attribute: attribute, Action: resource.Action, Changes: resource.ReplacePaths}
	if resource.IsData() {
		step.Kind = "data"
	}
	if resource.Action == planparse.Update {
		step.Changes = resource.Changed()
	}
	return step
}

// route is the way that a walk has come.
type route struct {
	trace     []Step
	keys      []string
	candidate bool
	// rest is a path that is still to be applied, as "arn" is after each.value.arn.
	rest []string
}

func (r route) via(kind, address, attribute string) route {
	r.trace = append(slices.Clip(r.trace), Step{Kind: kind, Address: address, Attribute: attribute, Action: planparse.None})
	return r
}

type walk struct {
	*Resolver
	Answer
	seen map[string]bool
}

func (r *Resolver) answer(at spot) Answer {
	found := r.expressionAt(at)
	w := &walk{Resolver: r, seen: map[string]bool{}}
	w.Answer = Answer{Written: found.written, Planned: found.constant, Applied: found.constant, Pooled: found.pooled}
	w.follow(at, route{})
	slices.SortStableFunc(w.Origins, func(a, b Origin) int { return len(a.Trace) - len(b.Trace) })
	return w.Answer
}

func (w *walk) visits(way route, parts ...string) bool {
	key := addr.Join(append(parts, way.rest...)...)
	if way.candidate {
		key += "?"
	}
	defer func() { w.seen[key] = true }()
	return !w.seen[key]
}

func (w *walk) follow(at spot, way route) {
	if !w.visits(way, append([]string{at.scope.address, at.block, at.key}, at.path...)...) {
		return
	}
	found := w.expressionAt(at)
	if !way.candidate {
		w.Inputs = append(w.Inputs, found.constant.Leaves()...)
	}
	if at.key != "" {
		way.keys = append(slices.Clip(way.keys), at.key)
	}
	for _, reference := range found.references {
		if parts := addr.Split(reference); len(parts) > 1 {
			w.reference(at, parts, way)
		}
	}
}

func (w *walk) reference(from spot, parts []string, way route) {
	s, name, rest := from.scope, parts[1], unkeyed(parts[2:])
	switch parts[0] {
	case "count", "path", "terraform", "ephemeral", "self":
	case "each":
		if name == "value" {
			way.rest = rest
			w.follow(from.at("for_each", addr.Unkey(from.key)), way)
		}
	case "var":
		w.variable(s, name, rest, way)
	case "local":
		at := spot{scope: s, block: "local." + name, path: append([]string{"value"}, rest...)}
		if way = way.via("local", addr.Join(s.address, at.block), addr.Join(rest...)); w.tree.Declares(at.source()) {
			w.follow(at, way)
		} else {
			w.widen(s, way)
		}
	case "module":
		key, inner := addr.CutKey(parts[2:])
		for _, child := range w.called(s, name, key) {
			w.outputs(child, unkeyed(inner), way)
		}
	default:
		length := 2
		if parts[0] == "data" {
			length = min(3, len(parts))
		}
		key, inner := addr.CutKey(parts[length:])
		for _, resource := range s.instances[addr.Join(parts[:length]...)] {
			if key == "" || key == resource.Key {
				w.resource(resource, unkeyed(inner), way)
			}
		}
	}
}

func (w *walk) variable(s *scope, name string, rest []string, way route) {
	if s.parent == nil {
		if !way.candidate {
			w.Inputs = append(w.Inputs, w.plan.Variables[name].Get(rest...).Leaves()...)
		}
		return
	}
	if len(rest) > 0 {
		way.rest = rest[len(rest)-1:]
	}
	w.follow(s.callSpot().at(append([]string{name}, rest...)...), way.via("variable", s.address, name))
}

func (w *walk) outputs(s *scope, path []string, way route) {
	if len(path) == 0 && len(way.rest) > 0 && s.config.Outputs[way.rest[0]] != nil {
		path, way.rest = way.rest, nil
	}
	names := slices.Sorted(maps.Keys(s.config.Outputs))
	if len(path) > 0 {
		names, path = path[:1], path[1:]
	}
	for _, name := range names {
		at := s.outputSpot(name).at(append([]string{"value"}, path...)...)
		w.follow(at, way.via("output", addr.Join(s.address, at.block), ""))
	}
}

func (w *walk) resource(resource *planparse.Resource, path []string, way route) {
	if len(path) == 0 && len(way.rest) > 0 && resource.After.Get(way.rest...).Set() {
		path = way.rest
	}
	way.rest = nil
	value := resource.After.Get(path...)
	origin := Origin{Resource: resource, Unknown: !value.Known(), Candidate: way.candidate, SameKey: sharesKey(resource, way.keys)}
	if len(path) > 0 {
		origin.Attribute = path[0]
		if !way.candidate {
			w.Inputs = append(w.Inputs, value.Leaves()...)
		}
	}
	way.trace = append(slices.Clip(way.trace), StepOf(resource, origin.Attribute))
	origin.Trace = way.trace
	w.Origins = append(w.Origins, origin)
	if len(path) == 0 {
		return
	}
	if resource.Type == "terraform_data" && path[0] == "output" {
		path = append([]string{"input"}, path[1:]...) // Terraform's own pass-through
	}
	// An attribute that is an argument of its own resource hands the value on.
	w.follow(w.spotOf(resource, path), way)
}

// widen stands in for a local that the plan does not show: it may read anything in its module,
// or anything that the module is given.
func (w *walk) widen(s *scope, way route) {
	way.candidate, way.rest = true, nil
	if !w.visits(way, s.address, "local") {
		return
	}
	for _, resource := range s.within() {
		w.resource(resource, nil, way)
	}
	if s.parent != nil {
		w.follow(s.callSpot(), way)
	}
}

func sharesKey(resource *planparse.Resource, keys []string) bool {
	// [0] is also the key of whatever a count merely switches on, so it counts only between the two ends.
	return len(keys) > 0 && (resource.Key == keys[0] || slices.ContainsFunc(addr.Split(resource.Address), func(part string) bool {
		return part != "[0]" && slices.Contains(keys, part)
	}))
}

func unkeyed(parts []string) []string {
	path := make([]string, len(parts))
	for i, part := range parts {
		path[i] = addr.Unkey(part)
	}
	return path
}

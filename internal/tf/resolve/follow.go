package resolve

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// route is the way that a walk has come.
type route struct {
	trace []Step
	// rest is a path that is still to be applied, as "arn" is after each.value.arn.
	rest []string
}

// via adds the step to a variable, local or output.
func (r route) via(ref addr.Reference, to spot) route {
	step := Step{Address: addr.Join(to.scope.address, to.block), Action: op.None}
	switch ref.Kind {
	case addr.Variable:
		step.Kind, step.Address, step.Attribute = "variable", addr.Join(step.Address, to.key), ref.Name
		if len(ref.Path) > 0 {
			r.rest = ref.Path[len(ref.Path)-1:]
		}
	case addr.Local:
		step.Kind, step.Attribute = "local", addr.Join(ref.Path...)
	case addr.Module:
		step.Kind = "output"
	default:
		return route{r.trace, ref.Path}
	}
	r.trace = append(slices.Clip(r.trace), step)
	return r
}

// walk follows a value to the resources that it comes from.
type walk struct {
	*Resolver
	Lineage
	seen map[string]bool
}

func (r *Resolver) lineage(at spot) Lineage {
	found := r.expressionAt(at)
	w := &walk{Resolver: r, seen: map[string]bool{}}
	w.Lineage = Lineage{Written: found.written, Planned: found.constant, Applied: found.constant, Pooled: found.pooled}
	w.follow(at, route{})
	slices.SortStableFunc(w.Origins, func(a, b Origin) int { return len(a.Trace) - len(b.Trace) })
	return w.Lineage
}

func (w *walk) follow(at spot, way route) {
	visit := addr.Join(slices.Concat([]string{at.scope.address, at.block, at.key}, at.path, way.rest)...)
	if w.seen[visit] || !w.tree.MayTrace(at.source(), len(way.trace)) {
		return
	}
	w.seen[visit] = true
	if w.isHidden(at) {
		w.hidden = append(w.hidden, hiding{w.reachOf(at.scope), way.trace})
		return
	}
	found := w.expressionAt(at)
	w.Inputs = append(w.Inputs, found.constant.Leaves()...)
	if at.key != "" && !slices.Contains(w.Keys, at.key) {
		w.Keys = append(w.Keys, at.key)
	}
	// x[each.key] shows as two references, to x and to each.key.
	isRepetition := len(at.path) > 0 && at.path[0] == "for_each"
	isPerInstance := isRepetition || slices.ContainsFunc(found.references, isOwnKey)
	for _, text := range found.references {
		ref := addr.ParseReference(text)
		if ref.Key == "" && isPerInstance && w.hasInstance(at.scope, ref, at.key) {
			ref.Key = at.key
		}
		w.reference(at, ref, way)
	}
}

func isOwnKey(reference string) bool { return reference == "each.key" || reference == "count.index" }

func (r *Resolver) hasInstance(s *scope, ref addr.Reference, key string) bool {
	if ref.Kind == addr.Module {
		return key != "" && r.scopes[addr.Join(s.address, ref.Block, key)] != nil
	}
	return ref.Kind == addr.Resource && s.byAddress[ref.Block+key] != nil
}

func (w *walk) reference(from spot, ref addr.Reference, way route) {
	s := from.scope
	switch {
	case ref.Kind == addr.Resource && ref.Key != "":
		if resource := s.byAddress[ref.Block+ref.Key]; resource != nil {
			w.resource(resource, ref.Path, way)
		}
	case ref.Kind == addr.Resource:
		for _, resource := range s.instances[ref.Block] {
			w.resource(resource, ref.Path, way)
		}
	case ref.Kind == addr.Variable && s.parent == nil:
		w.Inputs = append(w.Inputs, w.plan.Variables[ref.Name].Get(ref.Path...).Leaves()...)
		w.Variables = append(w.Variables, ref.Name)
	case ref.Kind == addr.Module && len(ref.Path) == 0 && len(way.rest) > 0 && s.hasOutput(ref.Name, way.rest[0]):
		ref.Path, way.rest = way.rest, nil
	}
	for _, to := range w.leadsTo(from, ref) {
		w.follow(to, way.via(ref, to))
	}
}

func (s *scope) hasOutput(call, name string) bool {
	module := s.config.ModuleCalls[call]
	return module != nil && module.Module != nil && module.Module.Outputs[name] != nil
}

func (w *walk) resource(resource *planparse.Resource, path []string, way route) {
	if len(path) == 0 && len(way.rest) > 0 && resource.After.Get(way.rest...).Set() {
		path = way.rest
	}
	value := resource.After.Get(path...)
	origin := Origin{Resource: resource, Unknown: !value.Known()}
	if len(path) > 0 {
		origin.Attribute, w.Inputs = path[0], append(w.Inputs, value.Leaves()...)
	}
	origin.Trace = append(slices.Clip(way.trace), StepOf(resource, origin.Attribute))
	w.Origins = append(w.Origins, origin)
	if len(path) > 0 {
		// An attribute that is an argument of its own resource hands the value on.
		w.follow(w.spotOf(resource, passedOn(resource, path)), route{trace: origin.Trace})
	}
}

func (r *Resolver) reachOf(s *scope) *reach {
	if s.reach != nil {
		return s.reach
	}
	s.reach = &reach{module: s.address, given: map[*planparse.Resource]Origin{}}
	if s.parent == nil {
		return s.reach
	}
	given := r.lineage(s.callSpot())
	for _, origin := range given.Origins {
		if !s.reach.given[origin.Resource].Unknown {
			s.reach.given[origin.Resource] = origin
		}
	}
	// Two modules can feed each other. Only the reach of a module around this one is kept, which rules out a cycle.
	for _, local := range given.hidden {
		if len(local.module) < len(s.address) && strings.HasPrefix(s.address, local.module) {
			s.reach.hidden = append(s.reach.hidden, local)
		} else {
			s.reach.hidden = append(s.reach.hidden, hiding{&reach{module: local.module}, local.trace})
		}
	}
	return s.reach
}

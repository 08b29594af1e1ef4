package resolve

import (
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Cause extends an origin's trace to the change that makes it unknown: from a postponed data source
// to what it waits for, and from a replaced resource to the unknown that forces it.
func (r *Resolver) Cause(origin Origin) []Step {
	trace, seen := slices.Clip(origin.Trace), map[*planparse.Resource]bool{}
	for resource := origin.Resource; resource != nil && !seen[resource]; {
		seen[resource] = true
		var further []Step
		resource, further = r.behind(resource)
		trace = append(trace, further...)
	}
	return trace
}

func (r *Resolver) behind(resource *planparse.Resource) (*planparse.Resource, []Step) {
	var paths [][]string
	for _, path := range resource.ReplacePaths {
		paths = append(paths, addr.Split(path))
	}
	if resource.Action == op.Read {
		paths = [][]string{nil}
	}
	isOpaque := false
	for _, path := range paths {
		lineage := r.Argument(resource, path...)
		isOpaque = isOpaque || lineage.Opaque()
		for _, origin := range lineage.Origins {
			// A data source also waits for a changing resource that it names directly.
			if waits := resource.IsData() && len(origin.Trace) == 1 && pending(origin.Resource); waits ||
				origin.Unknown {
				return origin.Resource, origin.Trace
			}
		}
	}
	if resource.Action == op.Read {
		return r.awaited(resource)
	}
	// A local hides which data source is read. A depends_on on the module postpones them all alike.
	if postponed := r.scope(resource.Module).postponed; isOpaque && postponed != nil {
		if cause, steps := r.awaited(postponed); cause != nil && steps[0].Address != postponed.Address {
			return cause, steps
		}
	}
	return nil, nil
}

// awaited finds the changing resource behind a depends_on of a data source or of a module around it.
func (r *Resolver) awaited(data *planparse.Resource) (*planparse.Resource, []Step) {
	s := r.scope(data.Module)
	holder := Step{
		Kind: "depends_on", Address: data.Address, Attribute: "depends_on", Type: data.Type, Action: op.None,
	}
	var dependsOn []string
	if config := r.Config(data); config != nil {
		dependsOn = config.DependsOn
	}
	for {
		for _, target := range dependsOn {
			if resource := r.pendingAt(s, target); resource != nil {
				return resource, []Step{holder, StepOf(resource, "")}
			}
		}
		if s.parent == nil {
			return nil, nil
		}
		holder.Address, holder.Type = s.address, ""
		s, dependsOn = s.parent, s.call.DependsOn
	}
}

// pendingAt returns the first changing resource of a block or a module.
func (r *Resolver) pendingAt(s *scope, target string) *planparse.Resource {
	ref := addr.ParseReference(target)
	if found, done := s.pending[ref.Block]; done {
		return found
	}
	resources := s.instances[ref.Block]
	if ref.Kind == addr.Module {
		for _, child := range r.called(s, ref.Name, "") {
			resources = append(resources, child.within()...)
		}
	}
	s.pending[ref.Block] = nil
	if slices.ContainsFunc(resources, pending) {
		s.pending[ref.Block] = resources[slices.IndexFunc(resources, pending)]
	}
	return s.pending[ref.Block]
}

func pending(resource *planparse.Resource) bool {
	return !resource.IsData() && resource.Action != op.None
}

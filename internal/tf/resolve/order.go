package resolve

import (
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Operation is one step of the apply. A replacement has two.
type Operation struct {
	*planparse.Resource
	destroys bool
}

// Making is the step that creates, updates or reads a resource.
func Making(resource *planparse.Resource) Operation { return Operation{resource, false} }

// Destroying is the step that destroys a resource, or the old object of a replacement.
func Destroying(resource *planparse.Resource) Operation { return Operation{resource, true} }

// Relation says how one operation stands to another in time.
type Relation int

// The relations. Unclear means that the plan does not show, and the source or the binary plan would.
const (
	Unclear Relation = iota
	Before
	After
	Race
)

func (r Relation) reversed() Relation {
	switch r {
	case Before:
		return After
	case After:
		return Before
	}
	return r
}

// Order says whether a finishes before b starts, starts after b has finished, or races it.
func (r *Resolver) Order(a, b Operation) Relation {
	switch {
	case a.destroys && b.destroys:
		return destroyOrder(a.Resource, b.Resource)
	case a.destroys:
		return r.mixedOrder(a.Resource, b.Resource)
	case b.destroys:
		return r.mixedOrder(b.Resource, a.Resource).reversed()
	case r.WaitsFor(a.Resource, b.Resource):
		return After
	case r.WaitsFor(b.Resource, a.Resource):
		return Before
	case r.MayWait(a.Resource) || r.MayWait(b.Resource):
		return Unclear
	}
	return Race
}

// WaitsFor reports whether a resource is known to be made after another, by references or depends_on.
func (r *Resolver) WaitsFor(resource, other *planparse.Resource) bool {
	return r.waitsForBlock(resource, addr.WithoutKeys(other.Address)) && !inSiblingInstances(resource, other)
}

func (r *Resolver) waitsForBlock(resource *planparse.Resource, block string) bool {
	needs := r.needsOf(resource.Module, resource.Block())
	isInState := needs.hidden && slices.Contains(resource.DependsOn, block) // the state saw through the locals
	return needs.blocks[block] || isInState
}

// Awaited returns the blocks that a resource is known to be made after, as addresses without keys. Do not change them.
func (r *Resolver) Awaited(resource *planparse.Resource) map[string]bool {
	return r.needsOf(resource.Module, resource.Block()).blocks
}

// MayWait reports whether a local hides a part of what a resource waits for.
func (r *Resolver) MayWait(resource *planparse.Resource) bool {
	return r.needsOf(resource.Module, resource.Block()).hidden
}

// inSiblingInstances holds for two instances of one module, which Terraform keeps apart.
func inSiblingInstances(a, b *planparse.Resource) bool {
	return a.Module != b.Module && addr.WithoutKeys(a.Module) == addr.WithoutKeys(b.Module)
}

// reliedOn reports whether a resource depended on another when it was last applied.
func reliedOn(resource, other *planparse.Resource) bool {
	return slices.Contains(resource.DependsOn, addr.WithoutKeys(other.Address)) && !inSiblingInstances(resource, other)
}

// destroyOrder is the reverse of the order in which the two were made.
func destroyOrder(a, b *planparse.Resource) Relation {
	switch {
	case reliedOn(a, b):
		return Before
	case reliedOn(b, a):
		return After
	}
	return Race
}

// mixedOrder says when one resource is destroyed, relative to the making of another. Of two that are tied, the
// destruction comes first, unless create_before_destroy puts it last.
func (r *Resolver) mixedOrder(gone, made *planparse.Resource) Relation {
	last, known := gone.CreateFirst, gone.Action == planparse.Replace
	if !known {
		last, known = r.tree.DestroysLast(gone.Address)
	}
	isTied := gone == made || reliedOn(gone, made) || reliedOn(made, gone) || r.WaitsFor(made, gone)
	comesLast := last || gone.Deposed
	switch {
	case isTied && !known && !gone.Deposed:
		return Unclear
	case isTied && comesLast:
		return After
	case isTied:
		return Before
	case !last && r.waitsForChangeUnder(made, gone):
		if known {
			return Before
		}
		return Unclear
	case r.MayWait(made):
		return Unclear
	}
	return Race
}

// waitsForChangeUnder reports whether a resource waits for a change that in turn waits for another's destruction.
func (r *Resolver) waitsForChangeUnder(made, gone *planparse.Resource) bool {
	if r.changing == nil {
		r.changing = map[string]bool{}
		for _, resource := range r.plan.Resources {
			if pending(resource) && resource.Remains() {
				r.changing[addr.WithoutKeys(resource.Address)] = true
			}
		}
	}
	return slices.ContainsFunc(gone.DependsOn, func(block string) bool { return r.changing[block] && r.waitsForBlock(made, block) })
}

// Postpones reports whether any change to a resource would put off the read of a data source until the apply.
// That takes a direct reference or a depends_on. A value that passes through a local or an output does not.
func (r *Resolver) Postpones(resource, data *planparse.Resource) bool {
	at := r.spotOf(data, nil)
	if resource.Module == data.Module && slices.ContainsFunc(r.expressionAt(at).references, func(text string) bool {
		return addr.ParseReference(text).Block == resource.Block()
	}) {
		return true
	}
	search := r.newSearch()
	search.dependsOn(r.scope(addr.WithoutKeys(data.Module)), data.Block())
	return search.blocks[addr.WithoutKeys(resource.Address)]
}

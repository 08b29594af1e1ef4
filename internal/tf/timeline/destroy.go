package timeline

import (
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func (b *builder) addDestroy(r *planparse.Resource) {
	operation, last, known := Destroying(r.Address), r.CreateFirst, true
	switch {
	case r.Deposed:
		operation.Kind, last = DestroyDeposed, true
	case r.Action == op.Delete:
		last, known = b.config.DestroysLast(r.Address)
	}
	if _, isListed := b.vertices[operation]; isListed {
		return
	}
	d := b.addNode(r, operation)
	switch {
	case !known:
		d.early, d.late, b.undecided[d.vertex] = onlyIfEarly|onlyUnturned, onlyIfLate, true
	case last:
		d.early, d.late = onlyUnturned, onceTurned
	default:
		d.early = always
	}
	b.destroys, d.block.destroys = append(b.destroys, d), append(d.block.destroys, d)
	b.operations = append(b.operations, operation)
}

// tie joins the operations on a block to those on its dependents. Dependents are destroyed first. Between a destroy on
// one side and a make on the other, the destroy comes first, unless create_before_destroy puts it last.
type tie struct {
	ownMade, ownDestroyedEarly                                    vertex
	dependentsMade, dependentsDestroyed, dependentsDestroyedEarly vertex
}

// tieKey has a module instance for the dependents in the block's own module, since Terraform keeps its instances apart.
type tieKey struct {
	block    *block
	instance string
}

func (b *builder) tieTo(k *block, dependent *node) *tie {
	key := tieKey{block: k}
	if k.module == dependent.block.module {
		key.instance = dependent.Module
	}
	if b.ties[key] == nil {
		b.ties[key] = &tie{b.add(), b.add(), b.add(), b.add(), b.add()}
	}
	return b.ties[key]
}

// tiesOf returns the ties that dependents have made to an operation.
func (b *builder) tiesOf(own *node) []*tie {
	var ties []*tie
	if outer := b.ties[tieKey{block: own.block}]; outer != nil {
		ties = append(ties, outer)
	}
	if inner := b.ties[tieKey{own.block, own.Module}]; inner != nil && own.Module != "" {
		ties = append(ties, inner)
	}
	return ties
}

func (b *builder) linkDestroys() {
	if len(b.destroys) == 0 {
		return
	}
	// made holds the real makes, and current the object at each address.
	var made []*node
	current := map[string]*node{}
	for _, m := range b.makes {
		current[m.Address] = m
		if isMade(m.Resource) {
			made = append(made, m)
			b.tieDependentMake(m)
		}
	}
	for _, d := range b.destroys {
		if !d.Deposed && current[d.Address] == nil {
			current[d.Address] = d
		}
	}
	for _, d := range b.destroys {
		b.linkProvider(d)
		own := current[d.Address]
		if own == nil {
			continue
		}
		b.tieDependentDestroy(d, own.DependsOn) // a deposed object goes by what the current one relied on
		if isMade(own.Resource) {
			b.link(own.vertex, edge{awaited: d.vertex, holds: d.early})
			b.link(d.vertex, edge{awaited: own.vertex, holds: d.late})
		}
	}
	for _, m := range made {
		for _, t := range b.tiesOf(m) {
			b.link(t.ownMade, edge{awaited: m.vertex, holds: always})
			b.link(m.vertex, edge{awaited: t.dependentsDestroyedEarly, holds: always})
		}
	}
	for _, d := range b.destroys {
		for _, t := range b.tiesOf(d) {
			b.link(t.ownDestroyedEarly, edge{awaited: d.vertex, holds: d.early})
			b.link(d.vertex, edge{awaited: t.dependentsDestroyed, holds: always})
			b.link(d.vertex, edge{awaited: t.dependentsMade, holds: d.late})
		}
	}
}

func (b *builder) tieDependentMake(m *node) {
	for _, address := range m.reliedOn() {
		if k := b.blocks[address]; k != nil && len(k.destroys) > 0 {
			t := b.tieTo(k, m)
			b.link(t.dependentsMade, edge{awaited: m.vertex, holds: always})
			b.link(m.vertex, edge{awaited: t.ownDestroyedEarly, holds: always})
		}
	}
}

// tieDependentDestroy makes edges that yield: a destroy also waits for its provider, which may need what it relied on.
func (b *builder) tieDependentDestroy(d *node, reliedOn []string) {
	for _, address := range reliedOn {
		if k := b.blocks[address]; k != nil && len(k.makes)+len(k.destroys) > 0 {
			t := b.tieTo(k, d)
			b.link(t.dependentsDestroyed, edge{awaited: d.vertex, holds: always, yields: true})
			b.link(t.dependentsDestroyedEarly, edge{awaited: d.vertex, holds: d.early, yields: true})
			b.link(d.vertex, edge{awaited: t.ownMade, holds: d.late})
		}
	}
}

// linkProvider has a destroy wait until its provider is configured.
func (b *builder) linkProvider(d *node) {
	providers, holds := b.config.ProvidersOf(d.Resource), always
	if len(providers) > 1 {
		holds = possibly | onlyUnturned
	}
	for _, provider := range providers {
		b.link(d.vertex, edge{awaited: b.junctionOf(provider), holds: holds})
	}
}

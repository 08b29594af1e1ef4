package timeline

import (
	"maps"
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// New works out the order of a plan's apply. The result refers to neither of its arguments.
func New(resources []*planparse.Resource, config Configuration) *Timeline {
	if !slices.ContainsFunc(resources, func(r *planparse.Resource) bool { return isMade(r) || r.Action.Removes() }) {
		return nil
	}
	t := &Timeline{graph: &graph{}, vertices: make(map[Operation]vertex, len(resources)), undecided: map[vertex]bool{}}
	b := &builder{
		Timeline: t, config: config, blocks: map[string]*block{}, needs: map[*Need]vertex{}, ties: map[tieKey]*tie{},
	}
	b.add() // unseen
	for _, r := range resources {
		b.addResource(r)
	}
	for _, m := range b.makes {
		b.linkMake(m)
	}
	b.linkDestroys()
	b.seal()
	return t
}

func isMade(r *planparse.Resource) bool {
	return r.Action.Adds() || r.Action == op.Update || r.Action == op.Read
}

type builder struct {
	*Timeline
	config Configuration
	// makes includes the objects that stay as they are, if the plan holds their values.
	makes, destroys []*node
	blocks          map[string]*block
	needs           map[*Need]vertex
	ties            map[tieKey]*tie
}

// node is an operation while the graph is built.
type node struct {
	*planparse.Resource
	vertex vertex
	block  *block
	// early and late say when a destroy comes before the makes that it is tied to, and when after them.
	early, late readings
}

// block is a resource block, in all the instances of its module.
type block struct {
	*Need
	module string
	// The instances wait for ready, and done waits for them.
	ready, done vertex
	// isLinked is true once ready waits for the needs.
	isLinked bool
	// makes and destroys are the real operations.
	makes, destroys []*node
	// makesByKey and awaited are worked out on demand.
	makesByKey map[string][]*node
	awaited    *Awaited
}

func (k *block) awaits() *Awaited {
	if k.awaited == nil {
		awaited := k.Awaited()
		k.awaited = &awaited
	}
	return k.awaited
}

func (k *block) makesWith(key string) []*node {
	if k.makesByKey == nil {
		k.makesByKey = map[string][]*node{}
		for _, m := range k.makes {
			k.makesByKey[m.Key] = append(k.makesByKey[m.Key], m)
		}
	}
	return k.makesByKey[key]
}

func (b *builder) blockOf(r *planparse.Resource) *block {
	need := b.config.BlockOf(r)
	if b.blocks[need.Block] == nil {
		k := &block{Need: need, module: addr.WithoutKeys(r.Module), ready: b.add(), done: b.add()}
		b.link(k.done, edge{awaited: k.ready, holds: always})
		b.blocks[need.Block] = k
	}
	return b.blocks[need.Block]
}

func (b *builder) addResource(r *planparse.Resource) {
	if r.Action.Removes() {
		b.addDestroy(r)
	}
	if _, isListed := b.vertices[Making(r.Address)]; isListed || !r.Remains() || r.Deposed {
		return
	}
	_, hasDeposed := b.vertices[Operation{DestroyDeposed, r.Address}] // sorted by action, those come first
	if !isMade(r) && r.After.Data == nil && !hasDeposed {
		return
	}
	m := b.addNode(r, Making(r.Address))
	b.makes = append(b.makes, m)
	if isMade(r) {
		m.block.makes, b.operations = append(m.block.makes, m), append(b.operations, Making(r.Address))
	}
}

func (b *builder) addNode(r *planparse.Resource, operation Operation) *node {
	n := &node{Resource: r, vertex: b.add(), block: b.blockOf(r)}
	b.vertices[operation] = n.vertex
	return n
}

// linkMake has a make wait for all that its block refers to.
func (b *builder) linkMake(m *node) {
	k := m.block
	b.linkBlock(k)
	b.link(m.vertex, edge{awaited: k.ready, holds: always})
	b.link(k.done, edge{awaited: m.vertex, holds: always})
	if len(m.DependsOn) == 0 || !k.awaits().Hidden {
		return
	}
	for _, address := range m.DependsOn { // the state saw through the locals
		if awaited := b.blocks[address]; awaited != nil && !k.awaits().Blocks[address] {
			b.link(m.vertex, edge{awaited: awaited.done, holds: presumably})
		}
	}
}

func (b *builder) linkBlock(k *block) {
	if !k.isLinked {
		k.isLinked = true
		b.linkNeeds(k.ready, k.Need)
	}
}

func (b *builder) linkNeeds(waiter vertex, need *Need) {
	if need.Hidden {
		b.link(waiter, edge{awaited: unseen, holds: always})
	}
	for _, next := range need.Needs {
		b.link(waiter, edge{awaited: b.junctionOf(next), holds: always})
	}
}

// junctionOf returns the point at which a part of the configuration is settled.
func (b *builder) junctionOf(need *Need) vertex {
	if v, ok := b.needs[need]; ok {
		return v
	}
	v := b.add()
	b.needs[need] = v
	switch k := b.blocks[need.Block]; {
	case k == nil:
		b.linkNeeds(v, need)
	case need.Key != "" && len(k.makesWith(need.Key)) > 0:
		for _, m := range k.makesWith(need.Key) {
			b.link(v, edge{awaited: m.vertex, holds: always})
		}
	default: // a reference to an instance that does not change is one to its whole block
		b.linkBlock(k)
		b.link(v, edge{awaited: k.done, holds: always})
	}
	return v
}

// reliedOn returns the blocks by which Terraform ties an operation to destroys: those that the state records, or for
// an object that is new, those that it will record.
func (n *node) reliedOn() []string {
	if n.Existed() {
		return n.DependsOn
	}
	return slices.Sorted(maps.Keys(n.block.awaits().Blocks))
}

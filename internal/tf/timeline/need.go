package timeline

import (
	"github.com/eksgate/eksgate/internal/planparse"
)

// Need is a part of the configuration that others wait for: a resource block, a variable, a local, an output, a module
// or a provider. Modules have one for all their instances.
type Need struct {
	// Block is the address of a resource block, without keys, and is empty for the other parts.
	Block string
	// Key, if set, narrows the block to the instances with that key.
	Key string
	// Needs lists what it refers to, and what its depends_on names.
	Needs []*Need
	// Hidden is true for a local that could not be read.
	Hidden bool
}

// Awaited is all that a part of the configuration waits for, however indirectly.
type Awaited struct {
	// Blocks holds resource blocks, by their address without keys.
	Blocks map[string]bool
	// Hidden is true when a local that could not be read may add to them.
	Hidden bool
}

// Awaited follows the needs to their ends.
func (n *Need) Awaited() Awaited {
	awaited, seen := Awaited{Blocks: map[string]bool{}, Hidden: n.Hidden}, map[*Need]bool{}
	var visit func(needs []*Need)
	visit = func(needs []*Need) {
		for _, need := range needs {
			if seen[need] {
				continue
			}
			seen[need], awaited.Hidden = true, awaited.Hidden || need.Hidden
			if need.Block != "" {
				awaited.Blocks[need.Block] = true
			}
			visit(need.Needs)
		}
	}
	visit(n.Needs)
	return awaited
}

// Configuration is what a timeline asks of a plan's configuration and source, while it is built.
type Configuration interface {
	// BlockOf returns the resource's block. One that has left the configuration needs nothing.
	BlockOf(*planparse.Resource) *Need
	// ProvidersOf returns the provider that the resource is destroyed through, or all that it may be.
	ProvidersOf(*planparse.Resource) []*Need
	// DestroysLast reports whether the state records create_before_destroy for an object, if that can be told.
	DestroysLast(address string) (last, known bool)
}

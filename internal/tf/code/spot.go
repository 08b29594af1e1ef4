package code

import (
	"slices"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// Spot names a block, or something within it, in one instance of a module.
type Spot struct {
	Module []addr.Call
	// Block is an address within the module: aws_iam_role.ops, module.eks, local.x, output.y, provider.helm.
	Block string
	// Key is the block's instance key.
	Key  string
	Path []string
}

// At returns the spot with another path.
func (s Spot) At(path ...string) Spot {
	s.Path = path
	return s
}

// Call returns the module block that makes the spot's module, which must not be the root.
func (s Spot) Call() Spot {
	last := len(s.Module) - 1
	return Spot{Module: s.Module[:last], Block: "module." + s.Module[last].Name, Key: s.Module[last].Key}
}

// Block returns the block that a spot lies in, or nil.
func (t *Tree) Block(spot Spot) *Block {
	if m := t.Module(spot.Module); m != nil {
		return m.Blocks[spot.Block]
	}
	return nil
}

// Declares reports whether the source has the spot's block. A nil tree has none.
func (t *Tree) Declares(spot Spot) bool { return t.Block(spot) != nil }

// MayTrace reports whether the budget lets a chain of so many references go on through a spot.
func (t *Tree) MayTrace(spot Spot, references int) bool {
	b := t.Block(spot)
	if b == nil {
		return true
	}
	t.Budget.At(b.at)
	return t.Budget.Trace(references)
}

// References returns what a spot reads, and whether anything is written there.
// With no path, it returns what the whole block reads.
func (t *Tree) References(spot Spot) (references []string, written bool) {
	b := t.Block(spot)
	if b == nil {
		return nil, false
	}
	if len(spot.Path) == 0 {
		return slices.Compact(slices.Sorted(slices.Values(b.references()))), true
	}
	if nested := b.Nested[spot.Path[0]]; len(spot.Path) == 1 && len(nested) > 0 {
		for _, block := range nested {
			references = append(references, block.references()...)
		}
		return references, true
	}
	found := b.Find(spot.Path)
	return found.references(), found.Expr != nil || len(found.Rest) == 0
}

// Text returns the expression at a spot as it is written, or "".
func (t *Tree) Text(spot Spot) string {
	b := t.Block(spot)
	if b == nil {
		return ""
	}
	found := b.Find(spot.Path)
	if found.Expr == nil {
		return ""
	}
	return string(found.at.SliceBytes(t.Module(spot.Module).files[found.at.Filename]))
}

package fix

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/tf/addr"
)

// block is a top-level block that is to be written.
type block struct {
	header []string
	body   Body
}

// AddsBlocks reports whether the edit writes new blocks, as opposed to changing one.
func (e Edit) AddsBlocks() bool {
	return slices.Contains([]Op{Add, Moved, Removed, Import, GiveAccess}, e.Op)
}

func (e Edit) blocks() []block {
	switch e.Op {
	case Moved:
		return []block{movedBlock(e.Address, e.To)}
	case Removed:
		return removedBlocks(e.Address)
	case Import:
		return []block{importBlock(e.Address, e.ID)}
	case GiveAccess:
		if e.Grant != nil {
			return e.Grant.blocks()
		}
	}
	return []block{{e.Header, e.Body}}
}

func movedBlock(from, to string) block {
	return block{[]string{"moved"}, Body{{"from", Ref(from)}, {"to", Ref(to)}}}
}

func importBlock(to, id string) block {
	return block{[]string{"import"}, Body{{"to", Ref(to)}, {"id", id}}}
}

// removedBlocks moves an instance aside first: a removed block cannot name one, nor a block that is still declared.
func removedBlocks(address string) []block {
	var blocks []block
	if calls, parts := addr.CutModule(address); address != addr.WithoutKeys(address) {
		if len(parts) == 0 { // an instance of a module
			calls, parts = nil, addr.Split(address)
		}
		aside := parts[0] + "." + Label("released", addr.ModuleAddress(calls), addr.Join(parts[1:]...))
		blocks, address = append(blocks, movedBlock(address, aside)), aside
	}
	return append(blocks, block{[]string{"removed"}, Body{{"from", Ref(address)}, {"lifecycle", Nested(Body{{"destroy", false}})}}})
}

// WriteBlocks appends the blocks of an edit that adds any, with a blank line between them.
func (e Edit) WriteBlocks(into *hclwrite.Body) error {
	for i, b := range e.blocks() {
		if len(b.header) == 0 {
			return errors.New("a new block needs a header")
		}
		if j := slices.IndexFunc(b.header, func(word string) bool { return !isIdentifier(word) }); j >= 0 {
			return fmt.Errorf("%q cannot name a block", b.header[j])
		}
		if i > 0 {
			into.AppendNewline()
		}
		if err := fill(into.AppendNewBlock(b.header[0], b.header[1:]).Body(), b.body); err != nil {
			return err
		}
	}
	return nil
}

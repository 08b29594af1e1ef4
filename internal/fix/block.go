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

func (a Add) blocks() []block        { return []block{{a.Header, a.Body}} }
func (m Moved) blocks() []block      { return []block{movedBlock(m.From, m.To)} }
func (i Import) blocks() []block     { return []block{importBlock(i.To, i.ID)} }
func (g GiveAccess) blocks() []block { return g.Grant.blocks() }

func movedBlock(from, to string) block {
	return block{[]string{"moved"}, Body{{"from", Ref(from)}, {"to", Ref(to)}}}
}

func importBlock(to, id string) block {
	return block{[]string{"import"}, Body{{"to", Ref(to)}, {"id", id}}}
}

// blocks moves an instance aside first: a removed block cannot name one, nor a block that is still declared.
func (r Removed) blocks() []block {
	if r.From == addr.WithoutKeys(r.From) {
		return []block{removedBlock(r.From)}
	}
	calls, parts := addr.CutModule(r.From)
	if len(parts) == 0 { // an instance of a module
		calls, parts = nil, addr.Split(r.From)
	}
	aside := parts[0] + "." + Label("released", addr.ModuleAddress(calls), addr.Join(parts[1:]...))
	return []block{movedBlock(r.From, aside), removedBlock(aside)}
}

func removedBlock(from string) block {
	return block{[]string{"removed"}, Body{{"from", Ref(from)}, {"lifecycle", Nested(Body{{"destroy", false}})}}}
}

// WriteBlocks appends the blocks of an addition, with a blank line between them.
func WriteBlocks(into *hclwrite.Body, addition Addition) error {
	for i, b := range addition.blocks() {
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

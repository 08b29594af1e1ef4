package place

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// container is a block or an object, between its braces.
type container struct {
	file       *fix.File
	start, end int
	members    []member
	isObject   bool
}

// member is an argument, a nested block or an item of an object.
type member struct {
	name string
	at   hcl.Range
	// Either value or block is set.
	value hcl.Expression
	block *hclsyntax.Block
}

func ofBlock(file *fix.File, block *hclsyntax.Block) container {
	c := container{file: file, start: block.OpenBraceRange.End.Byte, end: block.CloseBraceRange.Start.Byte}
	c.isObject = block.Type == "module" // which takes no nested blocks
	for name, argument := range block.Body.Attributes {
		c.members = append(c.members, member{name: name, at: argument.Range(), value: argument.Expr})
	}
	for _, nested := range block.Body.Blocks {
		one := member{name: nested.Type, at: nested.Range(), block: nested}
		if nested.Type == "dynamic" && len(nested.Labels) == 1 {
			one.name = nested.Labels[0]
		}
		c.members = append(c.members, one)
	}
	slices.SortFunc(c.members, func(a, b member) int { return a.at.Start.Byte - b.at.Start.Byte })
	return c
}

func ofObject(file *fix.File, object *hclsyntax.ObjectConsExpr) container {
	c := container{file: file, start: object.OpenRange.End.Byte, end: object.SrcRange.End.Byte - 1, isObject: true}
	for _, item := range object.Items {
		name := strings.Trim(string(item.KeyExpr.Range().SliceBytes(file.Text)), `"`)
		at := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
		c.members = append(c.members, member{name: name, at: at, value: item.ValueExpr})
	}
	return c
}

// topBlock returns the block of a spot, in the user's own file.
func (s *Source) topBlock(spot code.Spot) (*fix.File, *hclsyntax.Block, error) {
	at, isWhole := s.Block(spot).Header()
	file, err := s.editable(s.Module(spot.Module), at.Filename)
	if err != nil {
		return nil, nil, err
	}
	if !isWhole {
		return nil, nil, fmt.Errorf("an override file changes %s", spot.Block)
	}
	hasHeader := func(b *hclsyntax.Block) bool { return b.Range().ContainsOffset(at.Start.Byte) }
	return file, file.Syntax.Blocks[slices.IndexFunc(file.Syntax.Blocks, hasHeader)], nil
}

// descend follows a spot's path as far as it is written. It returns the member at its end, or else the path's rest.
func (s *Source) descend(spot code.Spot) (c container, found *member, rest []string, err error) {
	file, block, err := s.topBlock(spot)
	if err != nil {
		return c, nil, nil, err
	}
	for c, rest = ofBlock(file, block), spot.Path; ; rest = rest[1:] {
		named := slices.DeleteFunc(slices.Clone(c.members), func(m member) bool { return m.name != rest[0] })
		if len(named) == 0 {
			return c, nil, rest, nil
		}
		object, isObject := named[0].value.(*hclsyntax.ObjectConsExpr)
		switch {
		case len(named) > 1 || named[0].block != nil && named[0].block.Type == "dynamic":
			return c, nil, nil, fmt.Errorf("%s of %s is repeated or dynamic", rest[0], spot.Block)
		case len(rest) == 1:
			return c, &named[0], nil, nil
		case named[0].block != nil:
			c = ofBlock(file, named[0].block)
		case isObject:
			c = ofObject(file, object)
		default:
			return c, nil, nil, fmt.Errorf("%s of %s is not written out", rest[0], spot.Block)
		}
	}
}

// insert adds a path that the container lacks. An argument joins the first of the others, unless it takes the place of
// one that goes. Blocks and depends_on come last.
func (p *placement) insert(c container, path []string, value any, leaving string) error {
	for _, name := range slices.Backward(path[1:]) {
		value = fix.Nested(fix.Body{{name, value}})
	}
	text, standsApart, err := fix.Member(path[0], value, c.isObject)
	if err != nil {
		return err
	}
	claim := fmt.Sprint(c.file.Path, c.start, path[0])
	gap := ""
	if len(c.members) > 0 {
		gap = "\n"
	}
	if c.file.LineStart(c.start) == c.file.LineStart(c.end) {
		p.splice(c.file, c.start, c.start, gap, "")
		p.splice(c.file, c.end, c.end, "\n"+text, claim)
		return nil
	}
	if !c.file.StandsAlone(c.end, c.end+1) {
		p.splice(c.file, c.end, c.end, "\n"+text, claim)
		return nil
	}
	at := c.file.LineEnd(c.start)
	for i, m := range c.members {
		followsOn := i == 0 || m.at.Start.Line == c.members[i-1].at.End.Line+1
		if m.block == nil && followsOn && at >= c.file.LineStart(m.at.Start.Byte) {
			at = c.file.LineEnd(m.at.End.Byte)
		}
	}
	if i := slices.IndexFunc(c.members, func(m member) bool { return m.name == leaving }); i >= 0 {
		at = c.file.LineStart(c.members[i].at.Start.Byte)
	}
	if standsApart {
		at, text = c.file.LineStart(c.end), gap+text
	}
	p.splice(c.file, at, at, text, claim)
	return nil
}

// remove takes out a member or an item, with its lines if it has them to itself, and so with its comma.
func (p *placement) remove(file *fix.File, at hcl.Range) {
	start, end := at.Start.Byte, at.End.Byte
	if !file.StandsAlone(start, end) {
		if rest := bytes.TrimLeft(file.Bare[end:], " \t"); rest[0] == ',' {
			end = len(file.Bare) - len(rest) + 1
		} else if before := bytes.TrimRight(file.Bare[:start], " \t"); bytes.HasSuffix(before, []byte(",")) {
			start = len(before) - 1
		}
		p.splice(file, start, end, "", "")
		return
	}
	start, end = file.LineStart(start), file.LineEnd(end)
	previous := bytes.TrimSpace(file.Text[file.LineStart(start-1):start])
	next := bytes.TrimSpace(file.Text[end:file.LineEnd(end)])
	if len(previous) == 0 && (len(next) == 0 || next[0] == '}') && file.Comments(start, end) == nil {
		start = file.LineStart(start - 1)
	}
	p.splice(file, start, end, "", "")
}

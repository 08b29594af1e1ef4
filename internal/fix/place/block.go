package place

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

// firstVersions gives the first release of Terraform that has each kind of block. OpenTofu's are no later.
var firstVersions = map[string]string{"moved": "1.3", "import": "1.5", "removed": "1.7"}

func (p *placement) addBlocks(addition fix.Addition) error {
	into := addition.Into()
	calls, _ := addr.CutModule(into.Module)
	if !p.Module(calls).IsOwn() {
		return errNotOwn
	}
	if p.isRepeated(calls) {
		return fmt.Errorf("the source of %s is shared with instances that must not change", into.Module)
	}
	if moved, ok := addition.(fix.Moved); ok && p.moveFault(moved.From, moved.To) != "" {
		return fmt.Errorf("no moved block can take %s to %s", moved.From, moved.To)
	}
	written := hclwrite.NewEmptyFile()
	if err := fix.WriteBlocks(written.Body(), addition); err != nil {
		return err
	}
	text := fix.Format(written.Bytes())
	parsed, diags := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	if diags.HasErrors() {
		return fmt.Errorf("the new block does not parse: %s", diags[0].Summary)
	}
	file, at, err := p.anchor(calls, into.Beside, p.near)
	if err != nil {
		return err
	}
	for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
		blockText := string(block.Range().SliceBytes(text))
		if p.hasBlock(calls, blockText) {
			continue
		}
		claim, err := p.admit(calls, block, text)
		if err != nil {
			return err
		}
		if at > 0 && file.Text[at-1] != '\n' {
			p.splice(file, at, at, "\n", "") // made once, however many blocks follow
		}
		p.splice(file, at, at, "\n"+blockText+"\n", p.Module(calls).Dir+" "+claim)
	}
	return nil
}

// moveFault is empty for one type, an old address that is given up, and a new one that is free.
func (p Planned) moveFault(from, to string) string {
	typeOf := func(address string) string { return addr.Split(code.SpotOf(address, "").Block)[0] }
	switch {
	case from == "" || to == "" || typeOf(from) != typeOf(to):
		return "their types differ"
	case slices.Contains(p.addresses, from):
		return "the first is still declared"
	case slices.Contains(p.former, to):
		return "the second is in the state already"
	}
	return ""
}

// isRepeated reports whether a module's text makes other instances too.
func (p *placement) isRepeated(calls []addr.Call) bool {
	return len(calls) > 0 && slices.ContainsFunc(p.addresses, func(address string) bool {
		other, _ := addr.CutModule(address)
		return p.Module(other) != nil && p.Module(other).Dir == p.Module(calls).Dir && !slices.Equal(other, calls)
	})
}

// hasBlock reports whether a module has a block already, however it is spaced.
func (p *placement) hasBlock(calls []addr.Call, block string) bool {
	m := p.Module(calls)
	return slices.ContainsFunc(m.Files(), func(path string) bool {
		return strings.Contains(withoutSpace(string(fix.WithoutComments(m.File(path)))), withoutSpace(block))
	})
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// admit checks a new block, and returns what it claims: its address, or the one that it moves, imports or removes.
func (p *placement) admit(calls []addr.Call, block *hclsyntax.Block, text []byte) (claim string, err error) {
	if first := firstVersions[block.Type]; first != "" {
		engine, err := version.NewVersion(p.version)
		if err == nil && engine.Core().LessThan(version.Must(version.NewVersion(first))) {
			return "", fmt.Errorf("a %s block takes version %s, and the plan is of %s", block.Type, first, p.version)
		}
		subject := cmp.Or(block.Body.Attributes["from"], block.Body.Attributes["to"])
		if subject == nil || len(subject.Expr.Variables()) != 1 {
			return "", fmt.Errorf("the %s block names no address", block.Type)
		}
		address := string(subject.Expr.Range().SliceBytes(text))
		if block.Type == "removed" && p.Declares(code.SpotOf(address, "")) {
			return "", fmt.Errorf("%s is still declared", address)
		}
		return block.Type + " " + address, nil
	}
	header := strings.Join(append([]string{block.Type}, block.Labels...), ".")
	spot := code.Spot{Module: calls, Block: strings.TrimPrefix(header, "resource.")}
	if p.Declares(spot) {
		return "", fmt.Errorf("there is another %s already", spot.Block)
	}
	p.willDeclare(spot, referencesIn(block))
	return spot.Block, nil
}

// anchor returns the place for a new block: after that of the first address that the module has, or else at the end
// of its main file.
func (p *placement) anchor(calls []addr.Call, addresses ...string) (*fix.File, int, error) {
	for _, address := range addresses {
		spot := code.SpotOf(address, "")
		for len(spot.Module) > len(calls) {
			spot = spot.Call()
		}
		if slices.Equal(spot.Module, calls) && p.Declares(spot) {
			if file, block, err := p.topBlock(spot); err == nil {
				return file, file.LineEnd(block.Range().End.Byte), nil
			}
		}
	}
	m := p.Module(calls)
	paths := slices.DeleteFunc(m.Files(), func(path string) bool {
		return strings.Contains(filepath.Base(path), "override.") || strings.HasSuffix(path, ".json")
	})
	if len(paths) == 0 {
		return nil, 0, errors.New("the module has no file in Terraform's own syntax")
	}
	isMain := func(path string) bool { return filepath.Base(path) == "main.tf" }
	file, err := p.editable(m, paths[max(0, slices.IndexFunc(paths, isMain))])
	if err != nil {
		return nil, 0, err
	}
	return file, len(file.Text), nil
}

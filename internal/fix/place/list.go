package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

const (
	ignoreChanges = "lifecycle.ignore_changes"
	triggers      = "lifecycle.replace_triggered_by"
)

// ofWholeBlock lists the arguments that cannot differ between instances, and that may change for all at once.
var ofWholeBlock = []string{"depends_on", ignoreChanges, "lifecycle.create_before_destroy"}

// fitsAll reports whether an operation suits every use of its module. A trigger that names one instance does not.
func (p *placement) fitsAll(operation fix.Operation) bool {
	amendment, ok := operation.(fix.Amendment)
	if !ok {
		return false
	}
	var value any
	switch o := amendment.(type) {
	case fix.Set:
		value = o.Value
	case fix.Append:
		value = p.appendedTo(o.Target)
	case fix.Drop:
		value = o.Value
	}
	path := amendment.Where().Path
	namesInstance := func(reference string) bool { return addr.ParseReference(reference).Key != "" }
	isGeneralTrigger := path == triggers && !slices.ContainsFunc(fix.References(value), namesInstance)
	return isGeneralTrigger || slices.Contains(ofWholeBlock, path)
}

// appendedTo lists all that the finding appends to one list.
func (p *placement) appendedTo(target fix.Target) (values []any) {
	for _, e := range p.edits {
		if other, ok := e.Operation.(fix.Append); ok && other.Target == target {
			values = append(values, other.Value)
		}
	}
	return values
}

// appendTo adds all of a list's new values at once, since the list itself may have to be written.
func (p *placement) appendTo(first fix.Append) error {
	if slices.Contains(p.extended, first.Target) {
		return nil
	}
	p.extended = append(p.extended, first.Target)
	spot, values := spotOf(first.Target), p.appendedTo(first.Target)
	if fix.IsNested(first.Value) {
		return p.addNested(first.Target, values)
	}
	c, found, rest, err := p.descend(spot)
	if err != nil {
		return err
	}
	if values, err = p.forAllTwins(first, values); err != nil {
		return err
	}
	if first.Path != ignoreChanges {
		p.willRead(spot, values)
	}
	if found == nil {
		return p.insert(c, rest, values, "")
	}
	list, err := listAt(first.Target, found)
	if err != nil {
		return err
	}
	isListed := func(value any) bool { return position(c.file, list, value) >= 0 }
	p.extend(c.file, list, slices.DeleteFunc(values, isListed))
	return nil
}

func (p *placement) drop(drop fix.Drop) error {
	spot := spotOf(drop.Target)
	c, found, _, err := p.descend(spot)
	if err != nil {
		return err
	}
	values, err := p.forAllTwins(drop, []any{drop.Value})
	if err != nil || found == nil {
		return err
	}
	list, err := listAt(drop.Target, found)
	if err != nil {
		return err
	}
	switch i := position(c.file, list, values[0]); {
	case i < 0:
		return nil
	case len(list.Exprs) == 1:
		p.remove(c.file, found.at)
	default:
		p.remove(c.file, list.Exprs[i].Range())
	}
	p.willNotRead(spot, drop.Value)
	return nil
}

func listAt(target fix.Target, found *member) (*hclsyntax.TupleConsExpr, error) {
	list, isList := unwrapped(found.value, "yamlencode", "jsonencode", "toset").(*hclsyntax.TupleConsExpr)
	if !isList {
		return nil, fmt.Errorf("%s of %s is not written as a list", target.Path, target.Address)
	}
	return list, nil
}

// position returns the index of a value in a list, however it is spaced, or else -1.
func position(file *fix.File, list *hclsyntax.TupleConsExpr, value any) int {
	return slices.IndexFunc(list.Exprs, func(item hclsyntax.Expression) bool {
		return withoutSpace(string(item.Range().SliceBytes(file.Bare))) == withoutSpace(fix.Spell(value))
	})
}

func (p *placement) extend(file *fix.File, list *hclsyntax.TupleConsExpr, values []any) {
	if len(values) == 0 {
		return
	}
	var items []string
	for _, value := range values {
		items = append(items, fix.Spell(value))
	}
	if len(list.Exprs) == 0 {
		at := list.OpenRange.End.Byte
		p.splice(file, at, at, strings.Join(items, ", "), fmt.Sprint(list.OpenRange))
		return
	}
	last := list.Exprs[len(list.Exprs)-1].Range()
	if !file.StandsAlone(last.Start.Byte, last.End.Byte) {
		p.splice(file, last.End.Byte, last.End.Byte, ", "+strings.Join(items, ", "), "")
		return
	}
	end := file.LineEnd(last.End.Byte)
	if !strings.HasPrefix(strings.TrimSpace(string(file.Bare[last.End.Byte:end])), ",") {
		p.splice(file, last.End.Byte, last.End.Byte, ",", "")
	}
	p.splice(file, end, end, strings.Join(items, ",\n")+",\n", "")
}

// relist gives a list of literals other items. Those that stay are not touched, nor is the layout around them.
// It reports false unless both the expression and the value are lists.
func (p *placement) relist(file *fix.File, old hcl.Expression, value any) bool {
	list, isList := unwrapped(old, "toset", "tolist").(*hclsyntax.TupleConsExpr)
	items, hasItems := value.([]any)
	if !isList || !hasItems {
		return false
	}
	at := list.Range()
	isInLines := !slices.ContainsFunc(list.Exprs, func(item hclsyntax.Expression) bool {
		return !file.StandsAlone(item.Range().Start.Byte, item.Range().End.Byte)
	})
	if !isInLines || len(items) == 0 && file.Comments(at.Start.Byte, at.End.Byte) == nil {
		p.splice(file, at.Start.Byte, at.End.Byte, fix.Spell(value), "")
		return true
	}
	items, kept := slices.Clone(items), &hclsyntax.TupleConsExpr{OpenRange: list.OpenRange}
	for _, item := range list.Exprs {
		written := string(item.Range().SliceBytes(file.Text))
		if i := slices.IndexFunc(items, func(wanted any) bool { return fix.Spell(wanted) == written }); i >= 0 {
			items, kept.Exprs = slices.Delete(items, i, i+1), append(kept.Exprs, item)
		} else {
			p.remove(file, item.Range())
		}
	}
	p.extend(file, kept, items)
	return true
}

// forAllTwins makes values fit all the instances that share a list. Only a trigger can be made to, where each instance
// has its own of what is named.
func (p *placement) forAllTwins(amendment fix.Amendment, values []any) ([]any, error) {
	target := amendment.Where()
	twins, own := p.twins(spotOf(target)), spotOf(target).Key
	if len(twins) <= 1 || slices.Contains(ofWholeBlock, target.Path) {
		return values, nil
	}
	var general []any
	for _, value := range values {
		references := fix.References(value)
		if target.Path != triggers || len(references) != 1 {
			return nil, errShared(target)
		}
		named := addr.ParseReference(references[0])
		for _, twin := range twins {
			at := code.SpotOf(twin, "")
			key := named.Key
			if key == own {
				key = at.Key
			}
			counterpart := strings.TrimPrefix(addr.ModuleAddress(at.Module)+"."+named.Block+key, ".")
			isForAll := named.Key == own || p.allWant(amendment, twins) && named.Key == ""
			if !isForAll || !slices.Contains(p.addresses, counterpart) {
				return nil, errShared(target)
			}
		}
		if named.Key != "" {
			value = fix.EachOf(references[0], named.Key)
		}
		general = append(general, value)
	}
	return general, nil
}

func (p *placement) addNested(target fix.Target, blocks []any) error {
	spot := code.SpotOf(target.Address, "")
	file, block, err := p.topBlock(spot)
	if err != nil {
		return err
	}
	c := ofBlock(file, block)
	if len(p.twins(spot)) > 1 {
		return errShared(target)
	}
	if block.Body.Attributes[target.Path] != nil || !c.file.StandsAlone(c.end, c.end+1) {
		return fmt.Errorf("%s of %s is not written as blocks", target.Path, target.Address)
	}
	for _, nested := range blocks {
		text, _, err := fix.Member(target.Path, nested, false)
		if err != nil {
			return err
		}
		p.willRead(spot, nested)
		if !strings.Contains(withoutSpace(string(block.Range().SliceBytes(file.Bare))), withoutSpace(text)) {
			p.splice(file, c.file.LineStart(c.end), c.file.LineStart(c.end), "\n"+text, "")
		}
	}
	return nil
}

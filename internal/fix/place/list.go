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

// ofWholeBlock lists the arguments that cannot differ between instances, and that may change for all at once.
var ofWholeBlock = []string{"depends_on", "lifecycle.ignore_changes", "lifecycle.create_before_destroy"}

const triggers = "lifecycle.replace_triggered_by"

// fitsAll reports whether an edit suits every use of its module. A trigger that names one instance does not.
func fitsAll(e fix.Edit) bool {
	namesInstance := func(reference string) bool { return addr.ParseReference(reference).Key != "" }
	isGeneralTrigger := e.Path == triggers && !slices.ContainsFunc(fix.References(e.Value), namesInstance)
	return isGeneralTrigger || slices.Contains(ofWholeBlock, e.Path)
}

// changeList appends to a list or drops from it.
func (p *placement) changeList(e fix.Edit) error {
	spot, values := code.SpotOf(e.Address, e.Path), []any{e.Value}
	if e.Op == fix.Append {
		values = e.Value.([]any)
	}
	if fix.IsNested(values[0]) {
		return p.addNested(e, values)
	}
	c, found, rest, err := p.descend(spot)
	if err != nil {
		return err
	}
	if twins := p.twins(spot); len(twins) > 1 && !slices.Contains(ofWholeBlock, e.Path) {
		if values, err = p.forEach(e, values, twins); err != nil {
			return err
		}
	}
	if e.Op == fix.Append && e.Path != "lifecycle.ignore_changes" {
		p.reads(spot, values)
	}
	if found == nil && e.Op == fix.Append {
		return p.insert(c, rest, values, "")
	} else if found == nil {
		return nil
	}
	list, isList := unwrapped(found.value, "yamlencode", "jsonencode", "toset").(*hclsyntax.TupleConsExpr)
	if !isList {
		return fmt.Errorf("%s of %s is not written as a list", e.Path, e.Address)
	}
	position := func(value any) int {
		return slices.IndexFunc(list.Exprs, func(item hclsyntax.Expression) bool {
			return withoutSpace(string(item.Range().SliceBytes(c.file.Code))) == withoutSpace(fix.Spell(value))
		})
	}
	switch i := position(values[0]); {
	case e.Op == fix.Append:
		isListed := func(value any) bool { return position(value) >= 0 }
		p.extend(c.file, list, slices.DeleteFunc(slices.Clone(values), isListed))
	case i >= 0 && len(list.Exprs) == 1:
		p.remove(c.file, found.at)
		p.forgets(spot, e.Value)
	case i >= 0:
		p.remove(c.file, list.Exprs[i].Range())
		p.forgets(spot, e.Value)
	}
	return nil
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
	if !strings.HasPrefix(strings.TrimSpace(string(file.Code[last.End.Byte:end])), ",") {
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

// forEach makes a trigger fit all the instances of a block, where each has its own of what is named.
func (p *placement) forEach(e fix.Edit, values []any, twins []string) ([]any, error) {
	own := code.SpotOf(e.Address, "").Key
	var general []any
	for _, value := range values {
		references := fix.References(value)
		if e.Path != triggers || len(references) != 1 {
			return nil, errShared(e)
		}
		named := addr.ParseReference(references[0])
		for _, twin := range twins {
			at := code.SpotOf(twin, "")
			key := named.Key
			if key == own {
				key = at.Key
			}
			counterpart := strings.TrimPrefix(addr.ModuleAddress(at.Module)+"."+named.Block+key, ".")
			isForAll := named.Key == own || p.allWant(e, twins) && named.Key == ""
			if !isForAll || !slices.Contains(p.addresses, counterpart) {
				return nil, errShared(e)
			}
		}
		if named.Key != "" {
			value = fix.EachOf(references[0], named.Key)
		}
		general = append(general, value)
	}
	return general, nil
}

func (p *placement) addNested(e fix.Edit, blocks []any) error {
	spot := code.SpotOf(e.Address, "")
	file, block, err := p.topBlock(spot)
	if err != nil {
		return err
	}
	c := ofBlock(file, block)
	if len(p.twins(spot)) > 1 {
		return errShared(e)
	} else if block.Body.Attributes[e.Path] != nil || !c.file.StandsAlone(c.close, c.close+1) {
		return fmt.Errorf("%s of %s is not written as blocks", e.Path, e.Address)
	}
	for _, nested := range blocks {
		text, _, err := fix.Member(e.Path, nested, false)
		if err != nil {
			return err
		}
		p.reads(spot, nested)
		if !strings.Contains(withoutSpace(string(block.Range().SliceBytes(file.Code))), withoutSpace(text)) {
			p.splice(file, c.file.LineStart(c.close), c.file.LineStart(c.close), "\n"+text, "")
		}
	}
	return nil
}

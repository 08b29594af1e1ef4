package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
)

func (p *placement) set(e fix.Edit) error {
	spot := code.SpotOf(e.Address, e.Path)
	if len(e.Like) == 2 {
		return p.copy(e, spot)
	}
	if site, ok := p.writtenAt(&e, spot); ok {
		file, err := p.open(site.In, site.Expr.Range().Filename)
		if err == nil {
			p.overwrite(file, site.Expr, e.Value, site.Spot)
		}
		return err
	}
	c, found, rest, err := p.descend(spot)
	switch {
	case err != nil:
		return err
	case !inScope(e, spot):
		return fmt.Errorf("%s of %s does not plainly come from the module that has what it should name", e.Path, e.Address)
	case !p.allWant(e, p.twins(spot)):
		return errShared(e)
	case found == nil:
		value, err := p.carriedOver(e, c, p.leaving(e))
		if err != nil {
			return err
		}
		p.reads(spot, value)
		return p.insert(c, rest, value, p.leaving(e))
	case found.value == nil:
		return fmt.Errorf("%s has its own %s already", e.Address, e.Path)
	case !p.mayReplace(found.value, e.Value, spot):
		return errComputed(e.Address, e.Path)
	}
	p.overwrite(c.file, found.value, e.Value, spot)
	return nil
}

// copy gives an argument the expression that another has in the same module, unless it waits for nothing as it is.
func (p *placement) copy(e fix.Edit, spot code.Spot) error {
	readsResources := func(expr hcl.Expression) bool {
		return slices.ContainsFunc(expr.Variables(), func(name hcl.Traversal) bool { return name.RootName() != "var" && name.RootName() != "local" })
	}
	c, found, _, err := p.descend(spot)
	if err != nil || found != nil && found.value != nil && !readsResources(found.value) {
		return err
	}
	if found != nil && found.value != nil && p.variationOf(found.value, spot.Module).chooses {
		return errComputed(e.Address, e.Path)
	}
	model := code.SpotOf(e.Like[0], e.Like[1])
	sites := append([]code.Written{{Site: code.Site{}, Spot: model}}, p.Origins(model)...)
	if block := p.Block(model); block != nil {
		sites[0].Site = block.Find(model.Path)
	}
	for _, site := range sites {
		if found != nil && site.Expr != nil && len(site.Rest) == 0 && slices.Equal(site.Spot.Module, spot.Module) && !readsResources(site.Expr) && len(p.twins(spot)) == 1 {
			p.overwrite(c.file, found.value, fix.Code(site.Expr.Range().SliceBytes(p.Module(spot.Module).File(site.Expr.Range().Filename))), spot)
			return nil
		}
	}
	return fmt.Errorf("%s of %s is not written in the module of %s", e.Like[1], e.Like[0], e.Address)
}

func (p *placement) overwrite(file *fix.File, old hcl.Expression, value any, holder code.Spot) {
	if !p.relist(file, old, value) {
		p.splice(file, old.Range().Start.Byte, old.Range().End.Byte, fix.Spell(value), "")
	}
	p.reads(holder, value)
}

// leaving names the argument that the same finding takes out of the block, if any.
func (p *placement) leaving(e fix.Edit) string {
	if i := slices.IndexFunc(p.edits, func(other fix.Edit) bool { return other.Op == fix.Unset && other.Address == e.Address }); i >= 0 {
		return p.edits[i].Path
	}
	return ""
}

// inScope reports whether the references of an edit mean at a spot what the rule meant.
func inScope(e fix.Edit, at code.Spot) bool {
	scope := addr.ModuleAddress(code.SpotOf(e.Address, "").Module)
	if e.Scope != nil {
		scope = *e.Scope
	}
	return len(fix.References(e.Value)) == 0 || scope == addr.ModuleAddress(at.Module)
}

// writtenAt follows a value through locals, maps and module inputs to where the user wrote it. That place is of use if
// the way there is certain, and changing it changes nothing that should stay.
func (p *placement) writtenAt(edit *fix.Edit, spot code.Spot) (site code.Written, ok bool) {
	e, sites := *edit, p.Origins(spot)
	if len(sites) == 0 {
		return site, false
	}
	site = sites[len(sites)-1]
	isInDoubt := slices.ContainsFunc(sites, func(s code.Written) bool { return s.Forks || len(s.Dynamic) > 0 && s.In.IsOwn() })
	if isInDoubt || len(site.Rest) > 0 || !site.In.IsOwn() || !inScope(e, site.Spot) || !p.mayBePlanned(e, site.Expr) {
		return site, false
	}
	if general, ok := perInstance(e.Value, site); ok && p.mayReplace(site.Expr, general, site.Spot) {
		edit.Value = general
		return site, true
	}
	if len(sites) == 1 || !p.mayReplace(site.Expr, e.Value, site.Spot) {
		return site, false
	}
	sharers := slices.DeleteFunc(p.twins(spot), func(address string) bool {
		return !slices.ContainsFunc(p.Origins(code.SpotOf(address, e.Path)), func(other code.Written) bool { return other.Expr.Range() == site.Expr.Range() })
	})
	// An item of a for_each map describes its own instance, whoever else reads the map.
	isItem := slices.ContainsFunc(sites, func(s code.Written) bool { return len(s.Spot.Path) > 2 && s.Spot.Path[0] == "for_each" })
	return site, p.allWant(e, sharers) && (isItem || p.hasOneReader(sites))
}

// perInstance makes a reference fit all the instances of a block, where the old expression has each read its own of
// that resource already.
func perInstance(value any, site code.Written) (general any, ok bool) {
	references := fix.References(value)
	if len(references) != 1 {
		return nil, false
	}
	named, old := addr.ParseReference(references[0]), string(site.Expr.Range().SliceBytes(site.In.File(site.Expr.Range().Filename)))
	readsOwn := strings.Contains(old, named.Block+"[each.key]") || strings.Contains(old, named.Block+"[count.index]")
	return fix.EachOf(references[0], named.Key), readsOwn && named.Key != "" && named.Key == site.Spot.Key
}

// hasOneReader reports whether each local, and each variable of the user's own modules, on a way is read only there.
func (p *placement) hasOneReader(sites []code.Written) bool {
	for _, site := range sites {
		traversal, diags := hcl.AbsTraversalForExpr(site.Expr)
		if diags.HasErrors() || !site.In.IsOwn() {
			continue
		}
		if kind := traversal.RootName(); (kind == "local" || kind == "var") && readers(site.In, code.Spell(traversal)) > 1 {
			return false
		}
	}
	return true
}

// readers counts the mentions of a name in a module, with those of what holds it and of its parts.
func readers(m *code.Module, name string) (count int) {
	for address, block := range m.Blocks {
		for _, reference := range block.References() {
			if isOwnCheck := strings.HasPrefix(address, "var."); !isOwnCheck && (isPartOf(reference, name) || isPartOf(name, reference)) {
				count++
			}
		}
	}
	return count
}

func isPartOf(part, whole string) bool {
	rest, ok := strings.CutPrefix(part, whole)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (p *placement) unset(e fix.Edit) error {
	spot := code.SpotOf(e.Address, e.Path)
	c, found, _, err := p.descend(spot)
	switch {
	case err != nil || found == nil:
		return err
	case !p.allWant(e, p.twins(spot)) && !slices.Contains(ofWholeBlock, e.Path):
		return errShared(e)
	case found.value != nil && !slices.Contains(p.carried, found.value) && !p.mayRemove(found.value, spot):
		return errComputed(e.Address, e.Path)
	case len(c.members) == 1 && spot.Path[0] == "lifecycle":
		c, found, _, _ = p.descend(spot.At("lifecycle")) // it was just passed
	}
	p.remove(c.file, found.at)
	return nil
}

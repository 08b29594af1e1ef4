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

func (p *placement) set(set fix.Set) error {
	if set.Like != nil {
		return p.setLike(set.Target, *set.Like)
	}
	if site, value, ok := p.writtenAt(set); ok {
		file, err := p.editable(site.In, site.Expr.Range().Filename)
		if err == nil {
			p.overwrite(file, site.Expr, value, site.Spot)
		}
		return err
	}
	spot := spotOf(set.Target)
	c, found, rest, err := p.descend(spot)
	switch {
	case err != nil:
		return err
	case !inScope(set, spot):
		return fmt.Errorf("%s of %s does not plainly come from the module that has what it should name",
			set.Path, set.Address)
	case !p.allWant(set, p.twins(spot)):
		return errShared(set.Target)
	case found == nil:
		leaving := p.leaving(set.Address)
		value, err := p.carriedOver(set.Value, c, leaving)
		if err != nil {
			return err
		}
		p.willRead(spot, value)
		return p.insert(c, rest, value, leaving.Path)
	case found.value == nil:
		return fmt.Errorf("%s has its own %s already", set.Address, set.Path)
	case !p.mayReplace(found.value, set.Value, spot):
		return errComputed(set.Target)
	}
	p.overwrite(c.file, found.value, set.Value, spot)
	return nil
}

// setLike gives an argument the expression that another has in the same module, unless it waits for nothing as it is.
func (p *placement) setLike(target, like fix.Target) error {
	spot := spotOf(target)
	c, found, _, err := p.descend(spot)
	isArgument := found != nil && found.value != nil
	if err != nil || isArgument && !readsResources(found.value) {
		return err
	}
	if isArgument && p.variationOf(found.value, spot.Module).chooses {
		return errComputed(target)
	}
	model := spotOf(like)
	sites := append([]code.Written{{Spot: model}}, p.Origins(model)...)
	if block := p.Block(model); block != nil {
		sites[0].Site = block.Find(model.Path)
	}
	i := slices.IndexFunc(sites, func(site code.Written) bool {
		isWhole := site.Expr != nil && len(site.Rest) == 0
		return isWhole && slices.Equal(site.Spot.Module, spot.Module) && !readsResources(site.Expr)
	})
	if i < 0 || !isArgument || len(p.twins(spot)) != 1 {
		return fmt.Errorf("%s of %s is not written in the module of %s", like.Path, like.Address, target.Address)
	}
	p.overwrite(c.file, found.value, fix.Code(textOf(sites[i].Expr, p.Module(spot.Module))), spot)
	return nil
}

func readsResources(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(name hcl.Traversal) bool {
		return name.RootName() != "var" && name.RootName() != "local"
	})
}

func textOf(expr hcl.Expression, in *code.Module) string {
	return string(expr.Range().SliceBytes(in.File(expr.Range().Filename)))
}

func (p *placement) overwrite(file *fix.File, old hcl.Expression, value any, holder code.Spot) {
	if !p.relist(file, old, value) {
		p.splice(file, old.Range().Start.Byte, old.Range().End.Byte, fix.Spell(value), "")
	}
	p.willRead(holder, value)
}

// leaving returns the argument that the same finding takes out of a block, if any.
func (p *placement) leaving(address string) fix.Target {
	for _, e := range p.edits {
		if unset, ok := e.Operation.(fix.Unset); ok && unset.Address == address {
			return unset.Target
		}
	}
	return fix.Target{}
}

// inScope reports whether the references of a value mean at a spot what the rule meant.
func inScope(set fix.Set, at code.Spot) bool {
	scope := addr.ModuleAddress(spotOf(set.Target).Module)
	if set.Scope != nil {
		scope = *set.Scope
	}
	return len(fix.References(set.Value)) == 0 || scope == addr.ModuleAddress(at.Module)
}

// writtenAt follows a value through locals, maps and module inputs to where the user wrote it, and says what to write
// there. That place is of use if the way there is certain, and changing it changes nothing that should stay.
func (p *placement) writtenAt(set fix.Set) (site code.Written, value any, ok bool) {
	spot := spotOf(set.Target)
	sites := p.Origins(spot)
	if len(sites) == 0 {
		return site, nil, false
	}
	site = sites[len(sites)-1]
	isInDoubt := slices.ContainsFunc(sites, func(s code.Written) bool {
		return s.Forks || len(s.Dynamic) > 0 && s.In.IsOwn()
	})
	isWholeAndOwn := len(site.Rest) == 0 && site.In.IsOwn()
	if isInDoubt || !isWholeAndOwn || !inScope(set, site.Spot) || !p.mayBePlanned(set.Target, site.Expr) {
		return site, nil, false
	}
	if general, ok := generalized(set.Value, site); ok && p.mayReplace(site.Expr, general, site.Spot) {
		return site, general, true
	}
	if len(sites) == 1 || !p.mayReplace(site.Expr, set.Value, site.Spot) {
		return site, nil, false
	}
	isSite := func(other code.Written) bool { return other.Expr.Range() == site.Expr.Range() }
	sharers := slices.DeleteFunc(p.twins(spot), func(address string) bool {
		return !slices.ContainsFunc(p.Origins(code.SpotOf(address, set.Path)), isSite)
	})
	// An item of a for_each map describes its own instance, whoever else reads the map.
	isItem := slices.ContainsFunc(sites, func(s code.Written) bool {
		return len(s.Spot.Path) > 2 && s.Spot.Path[0] == "for_each"
	})
	return site, set.Value, p.allWant(set, sharers) && (isItem || p.hasOneReader(sites))
}

// generalized makes a reference fit all the instances of a block, where the old expression has each read its own of
// that resource already.
func generalized(value any, site code.Written) (general any, ok bool) {
	references := fix.References(value)
	if len(references) != 1 {
		return nil, false
	}
	named, old := addr.ParseReference(references[0]), textOf(site.Expr, site.In)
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
		kind := traversal.RootName()
		if (kind == "local" || kind == "var") && readers(site.In, code.Spell(traversal)) > 1 {
			return false
		}
	}
	return true
}

// readers counts the mentions of a name in a module, with those of what holds it and of its parts.
func readers(m *code.Module, name string) (count int) {
	for address, block := range m.Blocks {
		if strings.HasPrefix(address, "var.") {
			continue // a variable reads only to validate
		}
		for _, reference := range block.References() {
			if isPartOf(reference, name) || isPartOf(name, reference) {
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

func (p *placement) unset(unset fix.Unset) error {
	spot := spotOf(unset.Target)
	c, found, _, err := p.descend(spot)
	switch {
	case err != nil || found == nil:
		return err
	case !p.allWant(unset, p.twins(spot)) && !slices.Contains(ofWholeBlock, unset.Path):
		return errShared(unset.Target)
	case found.value != nil && !slices.Contains(p.carried, found.value) && !p.mayRemove(found.value, spot):
		return errComputed(unset.Target)
	case len(c.members) == 1 && spot.Path[0] == "lifecycle":
		c, found, _, _ = p.descend(spot.At("lifecycle")) // it was just passed
	}
	p.remove(c.file, found.at)
	return nil
}

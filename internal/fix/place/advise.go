package place

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/eksgate/eksgate/internal/fix"
	"github.com/eksgate/eksgate/internal/support/suggest"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/code"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Advise turns the edits of a finding into ones that its reader can make. Those inside a downloaded module go to the
// user's own call of it, and one that nobody can make becomes a remark. The result is both what is printed and what is
// placed. It needs no source, and does better with it.
func (s *Source) Advise(edits []fix.Edit) []fix.Edit {
	first, fallback := splitFallback(edits)
	advised, isWhole := s.adviseAll(first)
	instead, hasFallback := s.adviseAll(fallback)
	switch {
	case !hasFallback || len(instead) == 0:
		return advised
	case isWhole:
		return append(advised, instead...)
	}
	for i := range instead {
		instead[i].Fallback = false
	}
	return instead
}

// adviseAll reports whether it has had to turn none into a remark.
func (s *Source) adviseAll(edits []fix.Edit) (advised []fix.Edit, isWhole bool) {
	t := &experiment{Source: s}
	for _, e := range edits {
		if amendment, ok := e.Operation.(fix.Amendment); ok {
			t.goals = append(t.goals, goalOf(amendment))
		}
	}
	// What makes an argument go often brings in the one that takes its place, so those come first.
	advised = slices.Clone(edits)
	for _, areUnset := range []bool{true, false} {
		for i, e := range edits {
			if _, isUnset := e.Operation.(fix.Unset); isUnset == areUnset {
				advised[i] = t.advise(e)
			}
		}
	}
	advised = slices.DeleteFunc(advised, func(e fix.Edit) bool { return e.Operation == nil })
	return advised, !slices.ContainsFunc(advised, func(e fix.Edit) bool {
		manual, _ := e.Operation.(fix.Manual)
		return manual.Because != ""
	})
}

// advise returns an edit with no operation if the others have met its goal.
func (t *experiment) advise(e fix.Edit) fix.Edit {
	switch o := e.Operation.(type) {
	case fix.Moved:
		if fault := t.moveFault(o.From, o.To); fault != "" && !t.errored && t.former != nil {
			because := fmt.Sprintf("no moved block can take %s to %s, as %s", o.From, o.To, fault)
			return inWords(e, fix.Target{}, because, because)
		}
	case fix.Addition:
		calls, _ := addr.CutModule(o.Into().Module)
		if call, isDownloaded := t.wiring.ownCall(calls); isDownloaded {
			e = t.lifted(e, call)
		}
	case fix.Amendment:
		spot := spotOf(o.Where())
		if call, isDownloaded := t.wiring.ownCall(spot.Module); isDownloaded {
			e = t.redirected(e, call)
		} else if set, isSet := o.(fix.Set); isSet && len(spot.Path) > 1 {
			set.InObject = slices.Contains(t.objects, argument{set.Address, spot.Path[0]})
			e.Operation = set
		}
	}
	if e.Operation != nil && fix.HoldsStandIn(e.Operation) {
		return withoutStandIn(e)
	}
	return e
}

func inWords(e fix.Edit, at fix.Target, remark, because string) fix.Edit {
	e.Operation, e.Remark = fix.Manual{Target: at, Because: because}, remark
	return e
}

func withoutStandIn(e fix.Edit) fix.Edit {
	const because = "it needs a value that is not known until the apply"
	amendment, ok := e.Operation.(fix.Amendment)
	if !ok {
		return inWords(e, fix.Target{}, "the new block needs a value that is not known yet. Write it with references",
			because)
	}
	remark := fmt.Sprintf("%s needs a value that is not known until the apply. Take it from its resource, by reference",
		amendment.Where().Path)
	return inWords(e, fix.Target{Address: amendment.Where().Address}, remark, because)
}

// lifted puts a new block beside the user's call, unless it names something inside the module.
func (s *Source) lifted(e fix.Edit, call code.Spot) fix.Edit {
	beside := fix.Destination{Module: addr.ModuleAddress(call.Module), Beside: addressOf(call)}
	switch o := e.Operation.(type) {
	case fix.Add:
		if o.Destination = beside; len(fix.References(o.Body)) == 0 {
			e.Operation = o
			// The module may work through another provider than a block beside it would.
			e.Advice = e.Advice || s.Declares(call) && s.Block(call).Arguments["providers"] != nil
			return e
		}
		remark := fmt.Sprintf("add %s beside this call, and feed it from the module's outputs",
			strings.Join(o.Header, " "))
		return inWords(e, fix.Target{Address: beside.Beside}, remark, errNotOwn.Error())
	default:
		return inWords(e, fix.Target{Address: beside.Beside}, "this takes new blocks, which no input adds",
			errNotOwn.Error())
	}
}

func addressOf(call code.Spot) string { return addr.ModuleAddress(inside(call)) }

// redirected moves an amendment to the input that decides its argument.
func (t *experiment) redirected(e fix.Edit, call code.Spot) fix.Edit {
	switch o := e.Operation.(type) {
	case fix.Manual:
		return inWords(e, fix.Target{Address: addressOf(call)}, "for its "+blockOf(o.Target)+": "+e.Remark, o.Because)
	case fix.Replace:
		return t.replacedInCall(e, o, call)
	}
	g := goalOf(e.Operation.(fix.Amendment))
	if !isPassable(g, call) {
		return outOfReach(e, g, &tracing{call: call})
	}
	if len(t.supposed) > 0 && g.isMetBy(t.evaluate(g.spot)) {
		return fix.Edit{}
	}
	from := t.trace(g.spot, call)
	var found lever
	var ok bool
	if t.Declares(g.spot) {
		found, ok = t.find(g, from)
	}
	if !ok && (!t.Declares(g.spot) || !t.evaluate(g.spot).Known()) {
		found, ok = from.infer(g)
	}
	if !ok || !hclsyntax.ValidIdentifier(found.input[len(found.input)-1]) {
		return outOfReach(e, g, from)
	}
	e.Operation = found.amend(g, fix.Target{Address: addressOf(call), Path: found.String()})
	e.Advice = e.Advice || !found.isSure || !t.allWant(g.Amendment, t.sharers(g, found.input, call))
	return e
}

// isPassable reports whether any input could carry a goal. Terraform's own arguments take none, and a caller can name
// nothing inside the module.
func isPassable(g goal, call code.Spot) bool {
	if len(g.spot.Path) == 0 || slices.Contains([]string{"depends_on", "lifecycle", "create_before_destroy"},
		g.spot.Path[0]) {
		return false
	}
	switch a := g.Amendment.(type) {
	case fix.Set:
		return !fix.IsNested(a.Value) && inScope(a, call)
	case fix.Append:
		return !fix.IsNested(a.Value) && len(fix.References(a.Value)) == 0
	case fix.Drop:
		return len(fix.References(a.Value)) == 0
	}
	return true
}

func (l lever) amend(g goal, at fix.Target) fix.Operation {
	if l.flag != nil {
		return fix.Set{Target: at, Value: *l.flag}
	}
	switch a := g.Amendment.(type) {
	case fix.Set:
		return fix.Set{Target: at, Value: a.Value}
	case fix.Append:
		return fix.Append{Target: at, Value: a.Value}
	case fix.Drop:
		return fix.Drop{Target: at, Value: a.Value}
	}
	return fix.Unset{Target: at}
}

func (path input) String() string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !hclsyntax.ValidIdentifier(part) {
			parts[i] = fmt.Sprintf("[%q]", part)
		}
	}
	return addr.Join(parts...)
}

// sharers lists the instances of a goal's block that an input reaches. One with an instance's key reaches that alone.
func (s *Source) sharers(g goal, path input, call code.Spot) []string {
	for spot := g.spot; len(spot.Module) > len(call.Module); spot = spot.Call() {
		if spot.Key != "" && slices.Contains(path, addr.Unkey(spot.Key)) {
			return nil
		}
	}
	own, prefix := addr.WithoutKeys(g.Where().Address), addressOf(call)+"."
	return slices.DeleteFunc(slices.Clone(s.addresses), func(address string) bool {
		return !strings.HasPrefix(address, prefix) || addr.WithoutKeys(address) != own
	})
}

func blockOf(target fix.Target) string { return spotOf(target).Block }

func outOfReach(e fix.Edit, g goal, from *tracing) fix.Edit {
	what := g.Where().Path + " of its " + blockOf(g.Where())
	if set, ok := g.Amendment.(fix.Set); ok && !fix.IsNested(set.Value) && len(fix.References(set.Value)) == 0 {
		what += " has to be " + fix.Spell(set.Value)
	} else if g.value == nil {
		what += " has to go"
	} else {
		what += " has to change"
	}
	var names []string
	for _, path := range from.likely() {
		names = append(names, path.String())
	}
	switch {
	case len(names) > 0:
		what += ". The module works it out from " + suggest.Abridged(names)
	case from.isPartial:
		what += ". Only the module's source shows which input leads there: run terraform init, and pass --source"
	default:
		what += ", and no input of the module reaches it"
	}
	return inWords(e, fix.Target{Address: addressOf(from.call)}, what,
		"it belongs in a downloaded module, and no one input is sure to make it")
}

// replacedInCall finds the one text of a call that the module has put a prefix before to make the old text, as it makes
// a subject of NAMESPACE:NAME.
func (s *Source) replacedInCall(e fix.Edit, r fix.Replace, call code.Spot) fix.Edit {
	replacement, _ := r.Value.(string)
	given := s.givenTo(call)
	var found []fix.Replace
	for _, name := range given.Keys() {
		for _, leaf := range given.Get(name).Leaves() {
			prefix, isEnd := strings.CutSuffix(r.Old, leaf.Text())
			rest, startsAlike := strings.CutPrefix(replacement, prefix)
			if isEnd && startsAlike && isWholePart(prefix, leaf) {
				at := fix.Target{Address: addressOf(call), Path: name}
				found = append(found, fix.Replace{
					Target: at, Old: leaf.Text(), Name: r.Name, Value: rest, Keeps: r.Keeps,
				})
			}
		}
	}
	if len(found) == 1 {
		e.Operation = found[0]
		return e
	}
	remark := fmt.Sprintf("%s of its %s needs %s in place of %s. Change the input that this comes from",
		r.Path, blockOf(r.Target), fix.Spell(r.Value), fix.Spell(r.Old))
	if fix.HoldsStandIn(r) {
		remark = fmt.Sprintf("take the input that leads to %s of its %s from the new resource", r.Path,
			blockOf(r.Target))
	}
	return inWords(e, fix.Target{Address: addressOf(call)}, remark, errNotOwn.Error())
}

func isWholePart(prefix string, leaf val.Value) bool {
	return leaf.Text() != "" && !leaf.Secret() && (prefix == "" || strings.ContainsAny(prefix[len(prefix)-1:], ":/"))
}

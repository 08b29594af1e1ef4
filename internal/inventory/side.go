package inventory

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// side is a resource as it is before the apply, or after it.
type side struct {
	*planparse.Resource
	rd      *reader
	isAfter bool
}

func (rd *reader) before(r *planparse.Resource) side { return side{r, rd, false} }
func (rd *reader) after(r *planparse.Resource) side  { return side{r, rd, true} }

// latest is the side that exists last.
func (rd *reader) latest(r *planparse.Resource) side { return side{r, rd, r.Remains()} }

// like returns the same side of another resource.
func (s side) like(r *planparse.Resource) side { return side{r, s.rd, s.isAfter} }

func (s side) exists() bool { return s.isAfter && s.Remains() || !s.isAfter && s.Existed() }

// planned returns an attribute as the plan has it.
func (s side) planned(path ...string) val.Value {
	if s.isAfter {
		return s.After.Get(path...)
	}
	return s.Before.Get(path...)
}

// value returns an attribute, resolved as far as it can be.
func (s side) value(path ...string) val.Value {
	if s.isAfter {
		return s.rd.resolver.Value(s.Resource, path...)
	}
	return s.Before.Get(path...)
}

func (s side) text(path ...string) string { return s.rd.text(s.value(path...)) }

func (s side) texts(path ...string) []string { return s.rd.texts(s.value(path...)) }

func (s side) flag(path ...string) bool { return s.planned(path...).Data == true }

// text takes a string out of the plan, and remembers whether it may be shown.
func (rd *reader) text(value val.Value) string {
	text := value.Text()
	if value.Secret() {
		rd.Hidden[text] = true
	} else {
		rd.Shown[text] = true
	}
	return text
}

func (rd *reader) texts(value val.Value) []string {
	var texts []string
	for _, leaf := range value.Leaves() {
		texts = append(texts, rd.text(leaf))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// derived marks a string that was built from a value as being just as sensitive.
func (rd *reader) derived(text string, from val.Value) string {
	return rd.text(val.Value{Data: text, Sensitive: from.Secret()})
}

// candidates returns the resources of the given types from which an unknown argument may take its value,
// narrowed as far as the evidence goes. One candidate is an answer.
func (s side) candidates(path []string, types []string, fits func(*planparse.Resource) bool) []resolve.Origin {
	var found []resolve.Origin
	for _, origin := range s.rd.resolver.Argument(s.Resource, path...).Origins {
		seen := slices.ContainsFunc(found, func(o resolve.Origin) bool { return o.Resource == origin.Resource })
		if !seen && origin.Unknown && typeAmong(origin.Resource, types) && (!origin.Candidate || isRenewed(origin.Resource) && fits(origin.Resource)) {
			found = append(found, origin)
		}
	}
	was := s.Before.Get(path...).Text()
	found = prefer(found, func(o resolve.Origin) bool { return !o.Candidate })
	found = prefer(found, func(o resolve.Origin) bool { return was != "" && answersTo(s.rd.before(o.Resource), was) })
	found = prefer(found, func(o resolve.Origin) bool { return was != "" && answersTo(s.rd.after(o.Resource), was) })
	return prefer(found, func(o resolve.Origin) bool { return o.SameKey })
}

func anyResource(*planparse.Resource) bool { return true }

func isRenewed(r *planparse.Resource) bool { return r.Action.Adds() || r.Action == planparse.Read }

// prefer keeps the items that pass, if there are any.
func prefer[T any](items []T, pass func(T) bool) []T {
	if !slices.ContainsFunc(items, pass) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}

// answersTo reports whether the text is the resource's ARN, name or ID.
func answersTo(s side, text string) bool {
	return slices.ContainsFunc([]string{"arn", "name", "id"}, func(attribute string) bool {
		return strings.EqualFold(s.value(attribute).Text(), text)
	})
}

// link returns the resource of the given types that an argument names, by value or by reference.
func (s side) link(types []string, path ...string) *planparse.Resource {
	if value := s.value(path...); value.Known() {
		return s.rd.named(s, types, value.Text())
	}
	if found := s.candidates(path, types, anyResource); len(found) == 1 {
		return found[0].Resource
	}
	return nil
}

func (rd *reader) named(from side, types []string, text string) *planparse.Resource {
	if text == "" {
		return nil
	}
	for _, r := range rd.all(types...) {
		if other := from.like(r); other.exists() && answersTo(other, text) {
			return r
		}
	}
	return nil
}

// noteUnknown records that an attribute which decides access could not be resolved.
func (s side) noteUnknown(cluster ClusterRef, candidates []resolve.Origin, path ...string) {
	unknown := Unknown{ClusterRef: cluster, Plan: s.rd.Plan.Path, Address: s.Address, Attribute: strings.Join(path, ".")}
	if !slices.ContainsFunc(candidates, func(o resolve.Origin) bool { return o.Resource.IsData() }) {
		for _, candidate := range candidates {
			unknown.Candidates = append(unknown.Candidates, candidate.Resource.Address)
		}
	}
	unknown.Trace = s.rd.whyUnknown(s.rd.resolver.Argument(s.Resource, path...).Origins)
	s.rd.Unknowns = append(s.rd.Unknowns, unknown)
}

// whyUnknown traces the nearest unknown origin to its cause. A mere candidate proves nothing.
func (rd *reader) whyUnknown(origins []resolve.Origin) []resolve.Step {
	for _, origin := range origins {
		if origin.Unknown && !origin.Candidate {
			return rd.resolver.Cause(origin)
		}
	}
	return nil
}

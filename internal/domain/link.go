package domain

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// Candidates returns the resources of the given types from which an unknown argument may take its value,
// narrowed as far as the evidence goes. One candidate is an answer.
func (s Side) Candidates(path []string, types []string, fits func(*planparse.Resource) bool) []resolve.Origin {
	var found []resolve.Origin
	for _, origin := range s.Reader.Resolver.Argument(s.Resource, path...).Origins {
		seen := slices.ContainsFunc(found, func(o resolve.Origin) bool { return o.Resource == origin.Resource })
		if !seen && origin.Unknown && TypeAmong(origin.Resource, types) && (!origin.Candidate || IsRenewed(origin.Resource) && fits(origin.Resource)) {
			found = append(found, origin)
		}
	}
	was := s.Before.Get(path...).Text()
	found = Prefer(found, func(o resolve.Origin) bool { return !o.Candidate })
	found = Prefer(found, func(o resolve.Origin) bool { return was != "" && answersTo(s.Reader.Before(o.Resource), was) })
	found = Prefer(found, func(o resolve.Origin) bool { return was != "" && answersTo(s.Reader.After(o.Resource), was) })
	return Prefer(found, func(o resolve.Origin) bool { return o.SameKey })
}

// AnyResource lets every candidate pass.
func AnyResource(*planparse.Resource) bool { return true }

// IsRenewed reports whether the apply gives a resource or data source new values throughout.
func IsRenewed(r *planparse.Resource) bool { return r.Action.Adds() || r.Action == planparse.Read }

// Prefer keeps the items that pass, if there are any.
func Prefer[T any](items []T, pass func(T) bool) []T {
	if !slices.ContainsFunc(items, pass) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}

// answersTo reports whether the text is the resource's ARN, name or ID.
func answersTo(s Side, text string) bool {
	return slices.ContainsFunc([]string{"arn", "name", "id"}, func(attribute string) bool {
		return strings.EqualFold(s.Value(attribute).Text(), text)
	})
}

// Link returns the resource of the given types that an argument names, by value or by reference.
func (s Side) Link(types []string, path ...string) *planparse.Resource {
	if value := s.Value(path...); value.Known() {
		return s.Reader.named(s, types, value.Text())
	}
	if found := s.Candidates(path, types, AnyResource); len(found) == 1 {
		return found[0].Resource
	}
	return nil
}

func (rd *Reader) named(from Side, types []string, text string) *planparse.Resource {
	if text == "" {
		return nil
	}
	for _, r := range rd.All(types...) {
		if other := from.Like(r); other.exists() && answersTo(other, text) {
			return r
		}
	}
	return nil
}

// FirstLink is Link for the first of several dotted paths that names anything.
func (s Side) FirstLink(types []string, attributes ...string) *planparse.Resource {
	for _, attribute := range attributes {
		if r := s.Link(types, strings.Split(attribute, ".")...); r != nil {
			return r
		}
	}
	return nil
}

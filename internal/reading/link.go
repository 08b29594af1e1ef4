package reading

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/wording"
)

// Wanted describes the resources from which an argument can take its value.
type Wanted struct {
	Types []string
	// Can, if set, rules out those behind a local that cannot be meant. Likely, if set, picks among the rest, by a
	// guess.
	Can, Likely func(*planparse.Resource) bool
	// InSight is true when only a reference in sight will do.
	InSight bool
}

// Link is what an unknown argument is found to read.
type Link struct {
	// Origin has no resource unless the candidates came down to one.
	resolve.Origin
	// Candidates lists the first few that are left otherwise.
	Candidates []*planparse.Resource
}

// maxCandidates keeps the cost of a plan with thousands of unknowns linear.
const maxCandidates = 20

// Trace finds the resource from which an unknown argument takes its value.
func (s Side) Trace(wanted Wanted, path ...string) Link {
	lineage := s.Argument(path...)
	var found []resolve.Origin
	seen := map[*planparse.Resource]bool{}
	for _, origin := range lineage.Origins {
		if origin.Unknown && TypeAmong(origin.Resource, wanted.Types) && !seen[origin.Resource] {
			found, seen[origin.Resource] = append(found, origin), true
		}
	}
	if len(found) == 0 && lineage.Opaque() && !wanted.InSight {
		return s.traceBehindLocal(lineage, wanted, path)
	}
	found = s.preferFormer(found, path)
	return linkOf(fact.Prefer(found, func(o resolve.Origin) bool { return sharesKey(o.Resource, lineage.Keys) }))
}

// preferFormer keeps the candidates that had the value which the argument had, or that take it over.
func (s Side) preferFormer(found []resolve.Origin, path []string) []resolve.Origin {
	was := s.Before.Get(path...).Text()
	return fact.Prefer(found, func(o resolve.Origin) bool {
		return answersTo(s.Reader.Before(o.Resource), was) || answersTo(s.Reader.After(o.Resource), was)
	})
}

// traceBehindLocal goes by evidence where there is any: the value that the argument had, or an instance key by name.
// Failing that, the only candidate is the answer if nothing else could make the argument unknown, and else a guess.
func (s Side) traceBehindLocal(lineage resolve.Lineage, wanted Wanted, path []string) Link {
	within := func(resources []*planparse.Resource, test func(*planparse.Resource) bool) (found []resolve.Origin) {
		for _, r := range resources {
			if !IsRenewed(r) || r == s.Resource || !passes(wanted.Can, r) || !passes(test, r) {
				continue
			}
			if origin, ok := lineage.Candidate(r); ok && origin.Unknown {
				found = append(found, origin)
				if len(found) == maxCandidates {
					break
				}
			}
		}
		return found
	}
	index := s.Reader.indexOf(wanted.Types)
	if found := within(index.formerly(s.Before.Get(path...).Text()), nil); len(found) > 0 {
		return linkOf(found)
	}
	for _, key := range lineage.Keys {
		if found := within(index.byKey[key], wanted.Likely); len(found) > 0 {
			return linkOf(found)
		}
	}
	all := within(index.renewed, nil)
	found := fact.Prefer(all, func(o resolve.Origin) bool { return passes(wanted.Likely, o.Resource) })
	isCertain := len(all) == 1 && passes(wanted.Likely, all[0].Resource) &&
		!s.Reader.hasCarrier(lineage, all[0].Resource)
	if len(found) == 1 && !isCertain && !s.Assume(path, wording.ComesFrom, found[0].Resource.Address) {
		return Link{}
	}
	return linkOf(found)
}

func passes(test func(*planparse.Resource) bool, r *planparse.Resource) bool {
	return test == nil || test(r)
}

func linkOf(found []resolve.Origin) (link Link) {
	if len(found) == 1 {
		return Link{Origin: found[0]}
	}
	for _, origin := range found[:min(len(found), maxCandidates)] {
		link.Candidates = append(link.Candidates, origin.Resource)
	}
	return link
}

// sharesKey reports whether a resource has one of the keys. An index such as [0] says nothing: any count gives it.
func sharesKey(r *planparse.Resource, keys []string) bool {
	return slices.ContainsFunc(namedKeys(r), func(key string) bool { return slices.Contains(keys, key) })
}

func namedKeys(r *planparse.Resource) []string {
	return slices.DeleteFunc(addr.Split(r.Address), func(part string) bool { return !strings.HasPrefix(part, `["`) })
}

// IsRenewed reports whether the apply gives a resource or data source new values throughout.
func IsRenewed(r *planparse.Resource) bool { return r.Action.Adds() || r.Action == op.Read }

// Linked returns the resource of the given types that an argument names, by value or by reference.
func (s Side) Linked(types []string, path ...string) *planparse.Resource {
	if value := s.Value(path...); value.Known() {
		return s.Reader.Named(s.IsAfter, types, value.Text())
	}
	return s.Trace(Wanted{Types: types}, path...).Resource
}

// FirstLinked is Linked for the first of several dotted paths that names anything.
func (s Side) FirstLinked(types []string, attributes ...string) *planparse.Resource {
	for _, attribute := range attributes {
		if r := s.Linked(types, strings.Split(attribute, ".")...); r != nil {
			return r
		}
	}
	return nil
}

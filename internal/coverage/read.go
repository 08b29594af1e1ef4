package coverage

import (
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/provider"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Reading takes stock of a plan's changes, once the subjects have read it.
var Reading = reading.Subject{Survey: readChanges}

// change is one change to a managed resource.
type change struct {
	address, resourceType string
	action                op.Action
	// unread lists the attributes that it alters and that no subject has read, or is just wholeResource.
	unread []string
	// narrows is set to its place if it takes something from a network, from IAM or from KMS.
	narrows *reading.Place
}

const wholeResource = ""

func readChanges(rd *reading.Reader) {
	for _, r := range rd.Plan.Resources {
		if r.IsData() || r.Action == op.None {
			continue
		}
		c := change{address: r.Address, resourceType: r.Type, action: r.Action}
		if s := rd.Latest(r); r.Action != op.Forget && (uses.MayServe(r.Type) || provider.Manages(r)) {
			c.unread, c.narrows = unreadOf(s), narrowedPlace(s)
		}
		fact.Add(rd.Found, c)
	}
}

func unreadOf(s reading.Side) []string {
	isRead, read := s.Reader.IsJudged(s.Type), s.Reader.Attention(s.Resource)
	switch {
	case isApplication(s):
		return nil
	case losesDiscoveryTag(s) && !read.Part("tags").IsWhole():
		return []string{"the discovery tags"}
	case isHarmless(s.Type, "*"):
		return nil
	case !isRead && (s.Action != op.Update || len(altered(s, nil)) > 0):
		return []string{wholeResource}
	case !isRead || s.Action == op.Delete:
		return nil
	}
	return altered(s, read)
}

// altered lists the attributes to which a change gives a new value, less the harmless ones and those that were read.
func altered(s reading.Side, read *reading.Attention) []string {
	before, after := settings{}, settings{}
	before.gather(s.Type, s.Before, "", read)
	after.gather(s.Type, s.After, "", read)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		if open, isUnknown := after.unknownAt(path); isUnknown {
			return open != path || !comesFromChange(s, path)
		}
		return slices.Equal(before.sorted(path), after.sorted(path)) || s.Action == op.Create && isDefault(s, path)
	})
}

// comesFromChange tells an unknown argument that reads another change from one that the provider fills in.
func comesFromChange(s reading.Side, path string) bool {
	for _, origin := range s.Argument(strings.Split(path, ".")...).Origins {
		if origin.Unknown {
			return true
		}
	}
	return false
}

// isDefault reports whether the provider has filled in an attribute. A plan does not show what a dynamic block sets.
func isDefault(s reading.Side, path string) bool {
	parts := strings.Split(path, ".")
	mayBeDynamic := len(parts) > 1 && !s.Argument(parts[0]).Written
	return !mayBeDynamic && !s.Argument(parts...).Written
}

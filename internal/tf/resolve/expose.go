package resolve

import (
	"maps"
	"slices"
	"strconv"

	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// Exposed returns an expression by which the root module can refer to an attribute of a resource.
func (r *Resolver) Exposed(resource *planparse.Resource, attribute string) (string, bool) {
	s := r.scope(resource.Module)
	if s.parent == nil {
		return addr.Join(resource.Address, attribute), true
	}
	for s.parent.parent != nil {
		s = s.parent
	}
	var unevaluated []string
	for _, name := range slices.Sorted(maps.Keys(s.config.Outputs)) {
		at := s.outputSpot(name).at("value")
		origins := r.lineage(at).Origins
		// An ARN that is assembled from the role's name has the right value, and would not follow a new role.
		if !slices.ContainsFunc(origins, func(o Origin) bool {
			return o.Resource == resource && slices.Contains([]string{attribute, ""}, o.Attribute)
		}) {
			continue
		}
		if value := r.asPlanned.Evaluate(at.source()); value.Data != nil {
			if path, ok := pathTo(value, resource.After.Get(attribute).Text()); ok {
				return addr.Join(s.address, name) + path, true
			}
		} else if origins[0].Resource == resource && origins[0].Attribute == attribute && isAlone(origins) {
			unevaluated = append(unevaluated, addr.Join(s.address, name))
		}
	}
	// The plan does not show what an output makes of its one reference. Of two such outputs, one makes something else.
	if len(unevaluated) != 1 {
		return "", false
	}
	return unevaluated[0], true
}

// isAlone reports whether the other origins merely lie behind the first.
func isAlone(origins []Origin) bool {
	return !slices.ContainsFunc(origins[1:], func(o Origin) bool {
		return !slices.ContainsFunc(o.Trace, func(step Step) bool {
			return step.Address == origins[0].Resource.Address
		})
	})
}

// pathTo spells the way to a string within a value, by keys only: a position may come to mean another element.
func pathTo(value val.Value, text string) (string, bool) {
	if text != "" && value.Text() == text {
		return "", true
	}
	for _, key := range value.Keys() {
		if rest, ok := pathTo(value.Get(key), text); ok {
			return "[" + strconv.Quote(key) + "]" + rest, true
		}
	}
	return "", false
}

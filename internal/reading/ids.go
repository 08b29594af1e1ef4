package reading

import (
	"slices"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/addr"
	"github.com/eksgate/eksgate/internal/tf/resolve"
	"github.com/eksgate/eksgate/internal/tf/val"
	"github.com/eksgate/eksgate/internal/wording"
)

// StandIn returns a text for the ID that a new resource will get. It is unique in the run.
func (s Side) StandIn() string { return "(" + s.Address + " in " + s.Reader.Path() + ")" }

// PredictID gives a new resource a stand-in for its ID, so that references to it can be followed through the source.
var PredictID = PredictText(func(s Side) string {
	if s.IsData() {
		return ""
	}
	return s.StandIn()
})

// IDs reads an argument that lists the IDs of resources of some types.
func (s Side) IDs(types []string, path ...string) fact.IDs { return s.ids(types, path, false) }

// ID reads an argument that holds one such ID. It is "" if that is unset or cannot be found.
func (s Side) ID(types []string, path ...string) string {
	if found := s.ids(types, path, true); len(found.List) == 1 {
		return found.List[0]
	}
	return ""
}

// ids finds what is unknown even with the source by the references in sight.
func (s Side) ids(types, path []string, isScalar bool) fact.IDs {
	value := s.Value(path...)
	found := fact.IDs{List: s.Reader.Texts(value)}
	if value.Known() {
		return found
	}
	lineage := s.Argument(path...)
	if !lineage.Written && !lineage.Opaque() {
		found.Partial = true
		return found
	}
	var referenced []string
	for _, origin := range lineage.Origins {
		if id := s.Like(origin.Resource).idAt(origin, types); id != "" && !slices.Contains(found.List, id) &&
			!slices.Contains(referenced, id) {
			referenced = append(referenced, id)
		}
	}
	// The plan does not show what an expression makes of its references. It does show how many values are missing.
	missing := len(value.Items()) - len(value.Leaves())
	if isScalar {
		missing = 1
	}
	switch {
	case len(referenced) == 0:
		if link := s.Trace(Wanted{Types: types}, path...); link.Resource != nil && missing == 1 {
			return fact.IDs{List: append(found.List, s.Like(link.Resource).Text("id"))}
		}
		found.Partial = true
	case len(referenced) == missing:
		found.List = append(found.List, referenced...)
	case missing == 0 && s.isWholeBlock(lineage, referenced, path):
		found.List = append(found.List, referenced...)
	case missing == 0 && !lineage.Opaque() && s.Assume(path, wording.HoldsAll, ""):
		found.List = append(found.List, referenced...)
	default:
		found.Partial = true
	}
	return found
}

// isWholeBlock reports whether an argument reads one block and nothing else, and has never held another ID.
// A cluster's subnets are left out, as their very number is judged.
func (s Side) isWholeBlock(lineage resolve.Lineage, referenced, path []string) bool {
	block := addr.WithoutKeys(lineage.Origins[0].Resource.Address)
	return !lineage.Opaque() && len(lineage.Variables)+len(lineage.Inputs) == 0 && s.Type != "aws_eks_cluster" &&
		!slices.ContainsFunc(lineage.Origins, func(o resolve.Origin) bool {
			return addr.WithoutKeys(o.Resource.Address) != block
		}) &&
		!slices.ContainsFunc(s.Before.Get(path...).Leaves(), func(old val.Value) bool {
			return !slices.Contains(referenced, old.Text())
		})
}

// idAt returns the ID that an origin gives, if it is of one of the types or is a cluster's own security group.
func (s Side) idAt(origin resolve.Origin, types []string) string {
	switch {
	case TypeAmong(s.Resource, types):
		return s.Text("id")
	case s.Type == "aws_eks_cluster" && origin.Attribute == "vpc_config" &&
		slices.Contains(types, "aws_security_group"):
		return s.Text("vpc_config", "cluster_security_group_id")
	}
	return ""
}

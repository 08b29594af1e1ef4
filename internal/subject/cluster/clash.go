package cluster

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Named describes a kind of object whose name must be unique in a scope, such as its cluster.
type Named struct {
	Kind, NameArgument string
	// Name returns "" for a name that the apply makes up.
	Name func(reading.Side) (scope, name string)
}

// Clash is a new object that may meet an old one of its name, with the old one as it is today.
type Clash struct {
	eks.NameClash
	Holder reading.Side
}

// Clashes finds the new objects that are not sure to wait until their names are free.
func (n Named) Clashes(rd *reading.Reader, resources []*planparse.Resource) []Clash {
	leaving := map[[2]string]*planparse.Resource{}
	for _, r := range resources {
		if !r.Action.Removes() {
			continue
		}
		if scope, name := n.Name(rd.Before(r)); name != "" {
			leaving[[2]string{scope, name}] = r
		}
	}
	var clashes []Clash
	for _, r := range resources {
		if len(leaving) == 0 || !r.Action.Adds() {
			continue
		}
		scope, name := n.Name(rd.After(r))
		old := leaving[[2]string{scope, name}]
		if old == nil {
			continue
		}
		if timing := rd.Timing(timeline.Making(r.Address), timeline.Destroying(old.Address)); timing != eks.Later {
			clash := eks.NameClash{
				Kind: n.Kind, Name: name, Old: rd.Describe(old), New: rd.Describe(r), Timing: timing,
				NameArgument: n.NameArgument,
			}
			clashes = append(clashes, Clash{clash, rd.Before(old)})
		}
	}
	return clashes
}

// clashIn is a clash among the objects of a cluster.
type clashIn struct {
	eks.NameClash
	cluster fact.ClusterRef
}

// RecordClashes notes the clashes among resources that give their cluster as cluster_name.
func RecordClashes(rd *reading.Reader, resourceType, kind, nameArgument string, name func(reading.Side) string) {
	named := Named{kind, nameArgument, func(s reading.Side) (string, string) {
		if s.IsAfter {
			return RefAt(s, "cluster_name").Name, name(s)
		}
		return s.Text("cluster_name"), name(s)
	}}
	for _, clash := range named.Clashes(rd, rd.Managed(resourceType)) {
		RecordClash(rd, clash.NameClash, RefAt(clash.Holder, "cluster_name"))
	}
}

// RecordClash notes a clash on a cluster.
func RecordClash(rd *reading.Reader, clash eks.NameClash, cluster fact.ClusterRef) {
	fact.Add(rd.Found, clashIn{clash, cluster})
}

// Clashes returns the clashes on each cluster.
func Clashes(run fact.Run, index *Index) map[*Joined][]eks.NameClash {
	clashes := map[*Joined][]eks.NameClash{}
	for _, clash := range fact.Gathered[clashIn](run) {
		// A cluster that is rebuilt frees every name.
		if c := index.Find(clash.cluster, clash.Old); c != nil && c.History.Removal() == nil {
			clashes[c] = append(clashes[c], clash.NameClash)
		}
	}
	return clashes
}

package cluster

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Named describes a kind of object whose name must be unique in a scope, such as its cluster.
type Named struct {
	Kind, NameArgument string
	// Name returns "" for a name that the apply makes up.
	Name func(domain.Side) (scope, name string)
}

// Clash is a new object that may meet an old one of its name, with the old one as it is today.
type Clash struct {
	eks.NameClash
	Holder domain.Side
}

// Clashes finds the new objects that are not sure to wait until their names are free.
func (n Named) Clashes(rd *domain.Reader, resources []*planparse.Resource) []Clash {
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
			clash := eks.NameClash{Kind: n.Kind, Name: name, Old: rd.Describe(old), New: rd.Describe(r), Timing: timing, NameArgument: n.NameArgument}
			clashes = append(clashes, Clash{clash, rd.Before(old)})
		}
	}
	return clashes
}

// clashIn is a clash among the objects of a cluster.
type clashIn struct {
	eks.NameClash
	cluster domain.ClusterRef
}

// RecordClashes notes the clashes among resources that give their cluster as cluster_name.
func RecordClashes(rd *domain.Reader, resourceType, kind, nameArgument string, name func(domain.Side) string) {
	named := Named{kind, nameArgument, func(s domain.Side) (string, string) {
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
func RecordClash(rd *domain.Reader, clash eks.NameClash, cluster domain.ClusterRef) {
	domain.Add(rd.Found, clashIn{clash, cluster})
}

// Clashes returns the clashes on each cluster.
func Clashes(run domain.Run, index *Index) map[*Joined][]eks.NameClash {
	clashes := map[*Joined][]eks.NameClash{}
	for _, clash := range domain.Gathered[clashIn](run) {
		// A cluster that is rebuilt frees every name.
		if c := index.Find(clash.cluster, clash.Old); c != nil && c.History.Removal() == nil {
			clashes[c] = append(clashes[c], clash.NameClash)
		}
	}
	return clashes
}

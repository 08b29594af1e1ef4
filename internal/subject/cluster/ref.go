package cluster

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// OwnRef refers to the cluster that a cluster resource, or a data source of one, stands for.
func OwnRef(s reading.Side) fact.ClusterRef {
	if s.IsData() {
		ref := RefAt(s, "name")
		ref.Endpoint = s.Raw("endpoint").Text()
		return ref
	}
	at := s.Place()
	return fact.ClusterRef{
		Name: s.OwnName(), Account: at.Account, Region: at.Region, Endpoint: s.Raw("endpoint").Text(),
	}
}

// RefAt refers to the cluster that an argument names.
func RefAt(s reading.Side, attribute string) fact.ClusterRef {
	at := s.Place()
	ref := fact.ClusterRef{Name: s.Text(attribute), Account: at.Account, Region: at.Region}
	if ref.Name != "" || !s.IsAfter {
		return ref
	}
	link := s.Trace(reading.Wanted{Types: Types}, attribute)
	found := link.Resource
	if bothAreLookups := found != nil && found.IsData() && s.IsData(); found != nil && !bothAreLookups {
		return OwnRef(s.Like(found))
	}
	ref.Name = s.Reader.Before(s.Resource).Text(attribute)
	if ref.Name == "" {
		ref.Presumed = true
		if !s.IsData() {
			s.NoteUnknown(ref, link.Candidates, attribute)
		}
	}
	return ref
}

// Behind refers to the one cluster that a resource waits for, or else to the only one there is.
func Behind(rd *reading.Reader, r *planparse.Resource) fact.ClusterRef {
	before := slices.DeleteFunc(rd.All(Types...), func(c *planparse.Resource) bool {
		return !c.Remains() || !rd.Resolver.WaitsFor(r, c)
	})
	if len(before) == 1 {
		return OwnRef(rd.After(before[0]))
	}
	return fact.ClusterRef{Presumed: true}
}

// Tagged refers to the cluster whose tag an instance, a launch template or an Auto Scaling group bears. Its name is
// empty if there is none.
func Tagged(s reading.Side) fact.ClusterRef {
	keys := s.Value("tags").Keys()
	for _, tag := range s.Value("tag").Items() {
		keys = append(keys, tag.Get("key").Text())
	}
	for _, specification := range s.Value("tag_specifications").Items() {
		keys = append(keys, specification.Get("tags").Keys()...)
	}
	for _, key := range keys {
		if name, ok := strings.CutPrefix(key, TagPrefix); ok && !strings.Contains(name, val.Hole) {
			at := s.Place()
			return fact.ClusterRef{Name: name, Account: at.Account, Region: at.Region}
		}
	}
	return fact.ClusterRef{}
}

// TagPrefix begins the key of a cluster's tag, which ends in its name.
const TagPrefix = "kubernetes.io/cluster/"

// NewBehind finds the cluster of workers whose tags are unknown while it is new: the one that they may wait for.
func NewBehind(rd *reading.Reader, launcher *planparse.Resource) fact.ClusterRef {
	waitsFor := func(r *planparse.Resource) bool { return rd.Resolver.WaitsFor(launcher, r) }
	clusters := fact.Prefer(rd.Managed(Types...), waitsFor)
	if len(clusters) != 1 || !clusters[0].Action.Adds() {
		return fact.ClusterRef{}
	}
	if !waitsFor(clusters[0]) && !rd.Resolver.MayWait(launcher) {
		return fact.ClusterRef{}
	}
	return OwnRef(rd.After(clusters[0]))
}

package cluster

import (
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/planparse"
)

// OwnRef refers to the cluster that a cluster resource, or a data source of one, stands for.
func OwnRef(s domain.Side) domain.ClusterRef {
	if s.IsData() {
		ref := RefAt(s, "name")
		ref.Endpoint = s.Raw("endpoint").Text()
		return ref
	}
	at := s.Place()
	return domain.ClusterRef{Name: s.OwnName(), Account: at.Account, Region: at.Region, Endpoint: s.Raw("endpoint").Text()}
}

// RefAt refers to the cluster that an argument names.
func RefAt(s domain.Side, attribute string) domain.ClusterRef {
	at := s.Place()
	ref := domain.ClusterRef{Name: s.Text(attribute), Account: at.Account, Region: at.Region}
	if ref.Name != "" || !s.IsAfter {
		return ref
	}
	link := s.Trace(domain.Wanted{Types: Types}, attribute)
	if found := link.Resource; found != nil && !(s.IsData() && found.IsData()) {
		return OwnRef(s.Like(found))
	}
	if ref.Name = s.Reader.Before(s.Resource).Text(attribute); ref.Name == "" {
		ref.Presumed = true
		if !s.IsData() {
			s.NoteUnknown(ref, link.Candidates, attribute)
		}
	}
	return ref
}

// Behind refers to the one cluster that a resource waits for, or else to the only one there is.
func Behind(rd *domain.Reader, r *planparse.Resource) domain.ClusterRef {
	before := slices.DeleteFunc(rd.All(Types...), func(c *planparse.Resource) bool { return !c.Remains() || !rd.Resolver.WaitsFor(r, c) })
	if len(before) == 1 {
		return OwnRef(rd.After(before[0]))
	}
	return domain.ClusterRef{Presumed: true}
}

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
	found := s.Candidates([]string{attribute}, Types, func(r *planparse.Resource) bool { return r != s.Resource })
	if len(found) == 1 && found[0].Resource != s.Resource && (!s.IsData() || !found[0].Resource.IsData()) {
		return OwnRef(s.Like(found[0].Resource))
	}
	if ref.Name = s.Reader.Before(s.Resource).Text(attribute); ref.Name == "" {
		ref.Presumed = true
		if !s.IsData() {
			s.NoteUnknown(ref, found, attribute)
		}
	}
	return ref
}

// Behind refers to the one cluster that a resource waits for, or else to the only one there is.
func Behind(rd *domain.Reader, r *planparse.Resource) domain.ClusterRef {
	before, _ := rd.Resolver.Prerequisites(r)
	if before = slices.DeleteFunc(before, func(other *planparse.Resource) bool { return !domain.TypeAmong(other, Types) }); len(before) == 1 {
		return OwnRef(rd.After(before[0]))
	}
	return domain.ClusterRef{Presumed: true}
}

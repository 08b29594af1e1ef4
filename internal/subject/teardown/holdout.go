package teardown

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// holdingNodes lists the managed groups and profiles that no plan destroys. EKS deletes no cluster that has any.
func (s *site) holdingNodes() []eks.Holdout {
	managed := slices.DeleteFunc(slices.Clone(s.groups), func(group fact.Change[compute.Group]) bool {
		return group.Before != nil && group.Before.Kind != eks.UseNodeGroup
	})
	return append(notRemoved("node group", managed, groupName),
		notRemoved("Fargate profile", s.profiles, profileName)...)
}

func notRemoved[T any](kind string, changes []fact.Change[T], nameOf func(*T) string) (found []eks.Holdout) {
	for _, h := range fact.Sorted(changes, nameOf) {
		if h.Before() != nil && h.Removal() == nil {
			found = append(found, eks.Holdout{Kind: kind, Name: nameOf(h.Before()), Resource: h.Holder()})
		}
	}
	return found
}

// heldElsewhere lists what other plans and states manage in a cluster, and leave as it is.
func (s *site) heldElsewhere() (found []eks.Holdout) {
	makes := map[location]string{}
	for _, change := range s.objects {
		if o := change.Before; o != nil && o.care.By != nil && !s.Before.AutoMode {
			makes[locate(change.Resource)] = o.care.Makes
		}
	}
	for _, change := range s.residents {
		resource := change.Resource
		isNodes := strings.HasSuffix(resource.Type, "_node_group") ||
			strings.HasSuffix(resource.Type, "_fargate_profile")
		if resource.Plan != s.Plan && (resource.Action == op.None || resource.Action == op.Update) && !isNodes {
			found = append(found, eks.Holdout{Kind: "object", Resource: resource, Makes: makes[locate(resource)]})
		}
	}
	return found
}

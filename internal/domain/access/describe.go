package access

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/iamarn"
	"github.com/eksgate/eksgate/internal/join"
)

func describeAll(run *domain.Run) {
	looseUses := map[string][]join.Change[Use]{}
	for _, use := range domain.Everywhere[Use](run) {
		if isLoose(use) {
			join.Split(use, func(u *Use) string { return iamarn.Identity(u.Role) }, join.AppendTo(looseUses))
		}
	}
	for _, c := range cluster.All(run) {
		c.Described.AWSAuth = describeWriters(cluster.Members[Writer](c))
		c.Described.Principals = newRoster(run, c, looseUses).principals()
		run.Model.Access = append(run.Model.Access, accessRows(*c.Described)...)
	}
}

// isLoose reports whether a use is tied to no cluster, as an untagged instance profile is.
func isLoose(use join.Change[Use]) bool {
	return cmp.Or(use.After, use.Before).ClusterRef == domain.ClusterRef{}
}

func accessRows(cluster eks.Cluster) []eks.AccessRow {
	var rows []eks.AccessRow
	for _, p := range cluster.Principals {
		if len(p.Grants) > 0 {
			rows = append(rows, eks.AccessRow{
				Cluster: cluster.Name, ClusterARN: cluster.ARN, ClusterID: cluster.ID, Principal: p.ARN, Successor: p.Successor, Obstacle: obstacle(cluster, p),
				Before: p.Before.Level, After: p.After.Level, BeforeVia: p.Before.Via, AfterVia: p.After.Via,
			})
		}
	}
	return rows
}

func obstacle(cluster eks.Cluster, p eks.Principal) string {
	has := func(status eks.Status) bool {
		return slices.ContainsFunc(p.Grants, func(g eks.Grant) bool { return g.After.Status == status })
	}
	switch {
	case p.After.Level != eks.NoAccess:
		return ""
	case !cluster.After.Exists:
		return "cluster deleted"
	case !p.After.Exists:
		return "no such " + string(p.Kind)
	case p.After.Via != eks.NoRoute:
		return "no policy or group"
	case has(eks.Stale):
		return "stale entry"
	case has(eks.Ignored):
		return "grant ignored"
	}
	return ""
}

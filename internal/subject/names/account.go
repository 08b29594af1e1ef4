package names

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/rbac"
	"github.com/eksgate/eksgate/internal/support/iamarn"
)

// seenIn returns the names among what a live read found for the other subjects.
func seenIn(account *fact.Inventory) (found []fact.Change[held]) {
	found = see(found, account, func(g *compute.Group) held {
		return only(g.Kind == eks.UseNodeGroup, Name{kind: nodeGroup, scope: inCluster, cluster: g.Ref(), name: g.Name})
	})
	found = see(found, account, func(p *compute.Profile) held {
		return held{{kind: fargateProfile, scope: inCluster, cluster: p.Ref(), name: p.Name}}
	})
	found = see(found, account, func(a *compute.Addon) held {
		return only(a.Kind == eks.ManagedAddon, Name{kind: addon, scope: inCluster, cluster: a.Ref(), name: a.Name})
	})
	found = see(found, account, func(o *rbac.Object) held {
		n, ok := named(o)
		n.cluster = o.Ref()
		return only(ok, n)
	})
	found = see(found, account, func(p *iam.Principal) held {
		n := Name{kind: user, name: reading.LastSegment(p.ARN), account: iamarn.Parse(p.ARN).Account}
		if iamarn.IsRole(p.ARN) {
			n.kind = role
		}
		return only(!p.Missing, n)
	})
	found = see(found, account, func(table *network.Listing[network.Route]) (routes held) {
		for _, r := range table.Items {
			routes = append(routes, Name{kind: route, scope: byID, within: table.Owner, name: r.Destination})
		}
		return routes
	})
	return found
}

func see[T any](found []fact.Change[held], account *fact.Inventory, namesOf func(*T) held) []fact.Change[held] {
	for _, object := range fact.Objects[T](account) {
		if names := namesOf(object.Before); len(names) > 0 {
			found = append(found, fact.Change[held]{Resource: object.Resource, Before: &names, After: &names})
		}
	}
	return found
}

func only(condition bool, n Name) held {
	if condition {
		return held{n}
	}
	return nil
}

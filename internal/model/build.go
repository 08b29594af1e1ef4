package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/inventory"
)

// Options holds what users say about principals.
type Options struct {
	// Runners lists the ARNs of who runs Terraform. They may hold "*", which for the account means the cluster's own.
	Runners []string
	// Protected, if set, reports whether a principal must keep its access to a cluster.
	Protected func(principal, clusterName, clusterARN string) bool
}

type builder struct {
	Options
	clusters *clusterIndex
	iam      *directory
	eks      EKS
}

// Build joins the inventories of a run. Their order makes no difference.
func Build(inventories []*inventory.Inventory, options Options) *EKS {
	inventories = slices.SortedStableFunc(slices.Values(inventories), func(a, b *inventory.Inventory) int {
		// What a plan says comes first, and a live read, which has no path, fills the gaps.
		return cmp.Or(min(1, len(b.Plan.Path))-min(1, len(a.Plan.Path)), strings.Compare(a.Plan.Path, b.Plan.Path))
	})
	b := &builder{Options: options, clusters: newClusterIndex(inventories), iam: newDirectory(inventories), eks: EKS{Version: Version}}
	for _, inv := range inventories {
		b.add(inv)
	}
	for _, c := range b.clusters.sorted() {
		cluster := b.describe(c)
		b.eks.Clusters = append(b.eks.Clusters, cluster)
		b.eks.Access = append(b.eks.Access, accessRows(cluster)...)
	}
	conceal(&b.eks, inventories)
	return &b.eks
}

// add hands each fact of an inventory to its cluster.
func (b *builder) add(inv *inventory.Inventory) {
	if inv.Plan.Path != "" {
		b.eks.Plans = append(b.eks.Plans, inv.Plan)
	}
	distribute(b.clusters, inv.Entries, func(c *cluster) *[]inventory.Change[inventory.Entry] { return &c.entries })
	distribute(b.clusters, inv.Associations, func(c *cluster) *[]inventory.Change[inventory.Association] { return &c.associations })
	distribute(b.clusters, inv.Writers, func(c *cluster) *[]inventory.Change[inventory.Writer] { return &c.writers })
	distribute(b.clusters, inv.IdentityProviders, func(c *cluster) *[]inventory.Change[inventory.IdentityProvider] { return &c.identityProviders })
	distribute(b.clusters, slices.DeleteFunc(slices.Clone(inv.Uses), isLoose), func(c *cluster) *[]inventory.Change[inventory.Use] { return &c.uses })
	for _, binding := range inv.Bindings {
		if c := b.clusters.find(cmp.Or(binding.After, binding.Before).ClusterRef, binding.Resource); c != nil {
			c.bindings = append(c.bindings, binding)
		}
	}
	for _, provider := range inv.Providers {
		if c := b.clusters.find(provider.ClusterRef, inventory.Resource{Plan: provider.Plan}); c != nil {
			provider.Cluster = c.id()
			c.providers = append(c.providers, provider)
		}
		b.eks.Providers = append(b.eks.Providers, provider)
	}
	for _, unknown := range inv.Unknowns {
		if c := b.clusters.find(unknown.ClusterRef, inventory.Resource{Plan: unknown.Plan}); c != nil {
			unknown.Cluster = c.id()
		}
		b.eks.Unknowns = append(b.eks.Unknowns, unknown)
	}
}

// isLoose reports whether a use is tied to no cluster, as an untagged instance profile is.
func isLoose(use inventory.Change[inventory.Use]) bool {
	return cmp.Or(use.After, use.Before).ClusterRef == inventory.ClusterRef{}
}

func distribute[T interface{ Ref() inventory.ClusterRef }](index *clusterIndex, changes []inventory.Change[T], list func(*cluster) *[]inventory.Change[T]) {
	for _, change := range changes {
		split(change, func(fact *T) *cluster { return index.findOrAdd((*fact).Ref(), change.Resource) }, func(c *cluster, half inventory.Change[T]) {
			*list(c) = append(*list(c), half)
		})
	}
}

func accessRows(cluster Cluster) []AccessRow {
	var rows []AccessRow
	for _, p := range cluster.Principals {
		if len(p.Grants) > 0 {
			rows = append(rows, AccessRow{
				Cluster: cluster.Name, ClusterARN: cluster.ARN, Principal: p.ARN, Obstacle: obstacle(cluster, p),
				Before: p.Before.Level, After: p.After.Level, BeforeVia: p.Before.Via, AfterVia: p.After.Via,
			})
		}
	}
	return rows
}

func obstacle(cluster Cluster, p Principal) string {
	has := func(status Status) bool {
		return slices.ContainsFunc(p.Grants, func(g Grant) bool { return g.After.Status == status })
	}
	switch {
	case p.After.Level != NoAccess:
		return ""
	case !cluster.After.Exists:
		return "cluster deleted"
	case !p.After.Exists:
		return "no such " + string(p.Kind)
	case p.After.Via != NoRoute:
		return "no policy or group"
	case has(Stale):
		return "stale entry"
	case has(Ignored):
		return "grant ignored"
	}
	return ""
}

package live

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	graph "github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/subject/workload"
)

// recordUses adds to the graph of uses what the account was seen to hold. Attributes are named as in Terraform.
func recordUses(found *fact.Inventory) {
	linkEach(found, func(c *cluster.State, n *linker) {
		n.is(c.Ref, graph.Cluster, c.Ref.Name)
		n.link(graph.Needs, "vpc_config.subnet_ids", graph.Subnet, c.Subnets.List...)
		n.link(graph.Needs, "vpc_config.security_group_ids", graph.SecurityGroup, c.SecurityGroups.List...)
		n.link(graph.Uses, "", graph.SecurityGroup, c.OwnGroup)
		n.link(graph.Uses, "", graph.VPC, c.VPC)
		n.link(graph.Uses, "", graph.Key, c.KMSKey)
		n.link(graph.Uses, "", graph.Issuer, c.Issuer)
	})
	linkEach(found, func(g *compute.Group, n *linker) {
		if g.Kind == eks.UseNodeGroup {
			n.is(g.ClusterRef, graph.NodeGroup, g.ClusterRef.Name+":"+g.Name)
		} else {
			n.is(g.ClusterRef, graph.ScalingGroup, g.Name)
		}
		n.link(graph.Needs, "subnet_ids", graph.Subnet, g.Subnets.List...)
		n.link(graph.Uses, "", graph.SecurityGroup, g.SecurityGroups.List...)
	})
	linkEach(found, func(p *compute.Profile, n *linker) {
		n.is(p.ClusterRef, graph.FargateProfile, p.ClusterRef.Name+":"+p.Name)
		n.link(graph.Needs, "subnet_ids", graph.Subnet, p.Subnets.List...)
	})
	linkEach(found, func(u *access.Use, n *linker) { n.runsAs(u.ClusterRef, u.Role) })
	linkEach(found, func(e *access.Entry, n *linker) { n.runsAs(e.ClusterRef, e.Principal) })
	linkEach(found, func(a *workload.Account, n *linker) { n.runsAs(a.ClusterRef, a.Role) })
	linkEach(found, func(a *workload.Association, n *linker) { n.runsAs(a.ClusterRef, a.Role, a.Target) })
	linkEach(found, func(p *iam.Principal, n *linker) {
		n.link(graph.PartOf, "", graph.Role, p.ARN)
		n.link(graph.Uses, "", graph.Policy, p.Policies...)
	})
}

// linker builds the node of one live object.
type linker struct{ graph.Node }

func linkEach[T any](found *fact.Inventory, describe func(*T, *linker)) {
	for _, object := range fact.Objects[T](found) {
		var n linker
		describe(object.Before, &n)
		fact.Add(found, seen(n.Node))
	}
}

func (n *linker) place() reading.Place {
	return reading.Place{Account: n.In.Account, Region: n.In.Region}
}

func (n *linker) is(in fact.ClusterRef, kind graph.Kind, name string) {
	n.In, n.Name = in, name
	if object, ok := graph.Named(name, kind, n.place()); ok {
		n.Is = []graph.Object{object}
	}
}

func (n *linker) runsAs(in fact.ClusterRef, roles ...string) {
	n.In = in
	n.link(graph.Uses, "", graph.Role, roles...)
}

func (n *linker) link(relation graph.Relation, attribute string, kind graph.Kind, names ...string) {
	for _, name := range names {
		if object, ok := graph.Named(name, kind, n.place()); ok {
			n.Links = append(n.Links, graph.Link{To: object, Relation: relation, Attribute: attribute})
		}
	}
}

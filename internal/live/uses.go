package live

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/access"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/network"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/subject/workload"
)

// recordUses adds to the graph of uses what the account was seen to hold. Attributes are named as in Terraform.
func recordUses(found *fact.Inventory) {
	linkEach(found, func(c *cluster.State, n *linker) {
		n.is(c.Ref, uses.Cluster, c.Ref.Name)
		n.link(uses.Needs, "vpc_config.subnet_ids", uses.Subnet, c.Subnets.List...)
		n.link(uses.Needs, "vpc_config.security_group_ids", uses.SecurityGroup, c.SecurityGroups.List...)
		n.link(uses.Uses, "", uses.SecurityGroup, c.OwnGroup)
		n.link(uses.Uses, "", uses.VPC, c.VPC)
		n.link(uses.Uses, "", uses.Key, c.KMSKey)
		n.link(uses.Uses, "", uses.Issuer, c.Issuer)
	})
	linkEach(found, func(g *compute.Group, n *linker) {
		if g.Kind == eks.UseNodeGroup {
			n.is(g.ClusterRef, uses.NodeGroup, g.ClusterRef.Name+":"+g.Name)
		} else {
			n.is(g.ClusterRef, uses.ScalingGroup, g.Name)
		}
		n.link(uses.Needs, "subnet_ids", uses.Subnet, g.Subnets.List...)
		n.link(uses.Uses, "", uses.SecurityGroup, g.SecurityGroups.List...)
	})
	linkEach(found, func(p *compute.Profile, n *linker) {
		n.is(p.ClusterRef, uses.FargateProfile, p.ClusterRef.Name+":"+p.Name)
		n.link(uses.Needs, "subnet_ids", uses.Subnet, p.Subnets.List...)
	})
	linkEach(found, func(u *access.Use, n *linker) { n.runsAs(u.ClusterRef, u.Role) })
	linkEach(found, func(e *access.Entry, n *linker) { n.runsAs(e.ClusterRef, e.Principal) })
	linkEach(found, func(a *workload.Account, n *linker) { n.runsAs(a.ClusterRef, a.Role) })
	linkEach(found, func(a *workload.Association, n *linker) { n.runsAs(a.ClusterRef, a.Role, a.Target) })
	linkEach(found, func(w *access.Writer, n *linker) {
		for _, key := range access.AuthKeys {
			for _, row := range w.Sections[key].Rows {
				n.runsAs(w.ClusterRef, row.ARN)
			}
		}
	})
	linkEach(found, func(a *network.Association, n *linker) {
		n.link(uses.PartOf, "", "", a.Subject)
		n.link(uses.Uses, "", uses.RouteTable, a.Table)
	})
	linkEach(found, func(table *network.Listing[network.Route], n *linker) {
		n.link(uses.PartOf, "", uses.RouteTable, table.Owner)
		for _, route := range table.Items {
			n.link(uses.Uses, "", "", route.Target)
		}
	})
	linkEach(found, func(nat *network.NAT, n *linker) {
		n.link(uses.PartOf, "", uses.NATGateway, nat.ID)
		n.link(uses.Uses, "", uses.Subnet, nat.Subnet)
	})
	linkEach(found, func(p *iam.Principal, n *linker) {
		n.link(uses.PartOf, "", uses.Role, p.ARN)
		n.link(uses.Uses, "", uses.Policy, p.Policies...)
	})
}

// launchNeeds links a node group to its template, and to what the version that it launches from names. A plan that
// holds the template shows only the latest.
func (s *surveyor) launchNeeds(group *types.Nodegroup, data ec2types.ResponseLaunchTemplateData) uses.Node {
	var n linker
	n.is(s.ref, uses.NodeGroup, s.ref.Name+":"+aws.ToString(group.NodegroupName))
	n.link(uses.Needs, "launch_template.id", uses.LaunchTemplate, aws.ToString(valueOf(group.LaunchTemplate).Id))
	n.link(uses.Needs, "remote_access.ec2_ssh_key", uses.KeyPair, aws.ToString(valueOf(group.RemoteAccess).Ec2SshKey))
	const template = "launch_template"
	n.link(uses.Needs, template, uses.SecurityGroup, groupsOf(data)...)
	n.link(uses.Needs, template, uses.KeyPair, aws.ToString(data.KeyName))
	n.link(uses.Needs, template, uses.PlacementGroup, aws.ToString(valueOf(data.Placement).GroupName))
	n.link(uses.Needs, template, uses.Image, aws.ToString(data.ImageId))
	for _, disk := range data.BlockDeviceMappings {
		n.link(uses.Needs, template, uses.Key, aws.ToString(valueOf(disk.Ebs).KmsKeyId))
	}
	return n.Node
}

// linker builds the node of one live object.
type linker struct{ uses.Node }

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

func (n *linker) is(in fact.ClusterRef, kind uses.Kind, name string) {
	n.In, n.Name = in, name
	if object, ok := uses.Named(name, kind, n.place()); ok {
		n.Is = []uses.Object{object}
	}
}

func (n *linker) runsAs(in fact.ClusterRef, roles ...string) {
	n.In = in
	n.link(uses.Uses, "", uses.Role, roles...)
}

func (n *linker) link(relation uses.Relation, attribute string, kind uses.Kind, names ...string) {
	for _, name := range names {
		if object, ok := uses.Named(name, kind, n.place()); ok {
			n.Links = append(n.Links, uses.Link{To: object, Relation: relation, Attribute: attribute})
		}
	}
}

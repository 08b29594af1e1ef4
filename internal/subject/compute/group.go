package compute

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Group is a node group on one side of the apply.
type Group struct {
	fact.ClusterRef
	Kind eks.UseKind
	Name string
	eks.NodeGroupState
	// Role is the ARN of its nodes' role, if that is known.
	Role    string
	Subnets fact.IDs
	// SecurityGroups are those of its launch template. A managed group without any gets the cluster's own.
	SecurityGroups fact.IDs
	// PublicAddress is true when that template asks for one.
	PublicAddress bool
	// DiskKeys are the customer keys of that template. ScalingRole is set if Auto Scaling does not use its usual one.
	DiskKeys    []iam.KeyRef
	ScalingRole string
	// FollowsCluster is true for a new group that names no version, and so gets its cluster's.
	FollowsCluster bool
	// Node is what its nodes register with.
	Node Node

	hasNewTemplate bool
	sent           []string
	conflicts      []eks.TemplateConflict
	toCluster      eks.Timing
	successorFirst bool
}

// UnknownSize stands for a size that is not known.
const UnknownSize = -1

var (
	groupTypes  = []string{"aws_eks_node_group", "aws_autoscaling_group"}
	subnetTypes = []string{"aws_subnet"}
)

func readManagedGroup(s reading.Side) *Group {
	g := &Group{
		ClusterRef: cluster.RefAt(s, "cluster_name"), Kind: eks.UseNodeGroup, Name: nameOf(s, "node_group_name"),
	}
	g.Role, g.Subnets = iam.RoleAt(s, "node_role_arn", "ec2"), s.IDs(subnetTypes, "subnet_ids")
	g.Min = sizeAt(s, "scaling_config", "min_size")
	g.Desired = sizeAt(s, "scaling_config", "desired_size")
	g.Max = sizeAt(s, "scaling_config", "max_size")
	g.AMIType, g.Version, g.Release = s.Text("ami_type"), s.Text("version"), s.Text("release_version")

	template := templateOf(s, "launch_template")
	g.Template, g.SecurityGroups, g.HopLimit = template.address(), template.securityGroups(), template.hopLimit()
	g.PublicAddress = template.asksForPublicAddress()
	g.DiskKeys = template.diskKeys()
	if s.IsAfter {
		g.sent = sentBy(s)
		g.conflicts = template.conflicts(s, g.sent)
		g.FollowsCluster = s.Action.Adds() && g.Version == "" && s.IsUnset("version") && !template.has("image_id")
	}
	if g.AMIType == "CUSTOM" || template.has("image_id") {
		g.Version = "" // EKS does not know which kubelet such an image runs
	}
	g.readManagedLaunch(s, template)
	g.readOrder(s)
	return g
}

// DefaultHopLimit is the metadata hop limit that EKS gives a group without a launch template, or 0 if that is not
// known.
func DefaultHopLimit(amiType string) int {
	switch {
	case strings.HasPrefix(amiType, "AL2_"):
		return 2
	case strings.HasPrefix(amiType, "AL2023_"):
		return 1
	}
	return 0
}

// readOwnGroup reads an Auto Scaling group, if it launches the nodes of a cluster.
func readOwnGroup(s reading.Side) *Group {
	template := templateOf(s, "launch_template")
	if !template.isUsed {
		template = templateOf(s, "mixed_instances_policy", "launch_template", "launch_template_specification")
	}
	g := &Group{ClusterRef: cluster.Tagged(s), Kind: eks.UseSelfManaged, Name: nameOf(s, "name")}
	if g.ClusterRef.Name == "" && template.Resource != nil {
		g.ClusterRef = cluster.Tagged(template.Side)
	}
	if g.ClusterRef.Name == "" && !s.Value("tag").Known() {
		g.ClusterRef = cluster.NewBehind(s.Reader, s.Resource)
	}
	if g.ClusterRef.Name == "" {
		return nil
	}
	g.Min, g.Desired, g.Max = sizeAt(s, "min_size"), sizeAt(s, "desired_capacity"), sizeAt(s, "max_size")
	g.Subnets, g.Role = s.IDs(subnetTypes, "vpc_zone_identifier"), template.role()
	g.Template, g.SecurityGroups, g.HopLimit = template.address(), template.securityGroups(), template.hopLimit()
	g.PublicAddress = template.asksForPublicAddress()
	g.DiskKeys = template.diskKeys()
	if len(g.DiskKeys) > 0 && !s.IsUnset("service_linked_role_arn") {
		g.ScalingRole = s.Value("service_linked_role_arn").Outline()
	}
	g.hasNewTemplate = template.Resource != nil && template.IsAfter && template.Action == op.Update
	g.readOwnLaunch(s, template)
	g.readOrder(s)
	return g
}

// readOwnGroups reads the Auto Scaling groups. One that follows the latest version of its template changes with that,
// though the plan leaves the group alone.
func readOwnGroups(rd *reading.Reader) {
	for _, r := range rd.Managed("aws_autoscaling_group") {
		for _, change := range reading.Changes(rd, []*planparse.Resource{r}, readOwnGroup) {
			if r.Action == op.None {
				if after := readOwnGroup(rd.After(r)); after != nil && after.hasNewTemplate {
					change.After = after
				}
			}
			fact.Add(rd.Found, change)
		}
	}
}

func nameOf(s reading.Side, attribute string) string {
	if name := s.Text(attribute); name != "" {
		return name
	}
	// The address keeps apart two new groups of one prefix. The description leaves it out.
	prefix := s.Value(attribute + "_prefix")
	return s.Reader.Built(prefix.Text()+"(new)", prefix) + madeUp + s.Address
}

const madeUp = "\x00"

// Shown returns the name of a group or profile as reports have it.
func Shown(name string) string {
	name, _, _ = strings.Cut(name, madeUp)
	return name
}

func sizeAt(s reading.Side, path ...string) int {
	if size, ok := s.Value(path...).Int(); ok {
		return size
	}
	return UnknownSize
}

// sentBy lists what the provider sends for a group. In an update, that is only what has changed.
func sentBy(s reading.Side) []string {
	return slices.DeleteFunc([]string{"version", "release_version", "launch_template", "scaling_config"},
		func(attribute string) bool {
			if s.Action.Adds() {
				return s.IsUnset(attribute)
			}
			return !s.Updates(attribute)
		})
}

func (g *Group) readOrder(s reading.Side) {
	rd := s.Reader
	if !s.IsAfter {
		g.successorFirst = s.Action.Removes() &&
			slices.ContainsFunc(rd.Renewed(groupTypes...), func(r *planparse.Resource) bool {
				return rd.Timing(timeline.Making(r.Address), timeline.Destroying(s.Address)) == eks.Earlier
			})
		return
	}
	if own := rd.Named(true, cluster.Types, g.ClusterRef.Name); own != nil && !own.IsData() && own.Action != op.None {
		g.toCluster = rd.Timing(timeline.Making(s.Address), timeline.Making(own.Address))
	}
}

// ProvesEKS is true, as only EKS has one.
func (Profile) ProvesEKS() bool { return true }

// ProvesEKS is true for a managed group.
func (g Group) ProvesEKS() bool { return g.Kind == eks.UseNodeGroup }

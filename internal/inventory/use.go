package inventory

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/iam"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/val"
)

// UseKind is what a cluster needs a role for.
type UseKind string

// The kinds of use.
const (
	ControlPlane UseKind = "cluster"
	NodeGroup    UseKind = "node-group"
	SelfManaged  UseKind = "self-managed"
	Karpenter    UseKind = "karpenter"
	Fargate      UseKind = "fargate"
	// AutoMode is the role of the built-in node pools, and NodeClass that of a custom Auto Mode node class.
	AutoMode  UseKind = "auto-mode"
	NodeClass UseKind = "node-class"
	// CNI is the role of the VPC CNI's pods.
	CNI UseKind = "cni"
	// Capability is the role of a controller that EKS runs for the cluster, such as Argo CD.
	Capability UseKind = "capability"
)

// Use is something that runs as a role. Its cluster is empty when nothing ties it to one.
type Use struct {
	ClusterRef
	Kind UseKind
	Name string
	Role string
	// ByName is true when it gives the role by name, so that the ARN lacks any path.
	ByName  bool
	Windows bool
	// Rolls is true for a node group whose update replaces its nodes.
	Rolls bool
}

var (
	profileTypes  = []string{"aws_iam_instance_profile"}
	templateTypes = []string{"aws_launch_template", "aws_launch_configuration"}
	// services gives the service that assumes the role of each managed use.
	services = map[UseKind]string{NodeGroup: "ec2", Fargate: "eks-fargate-pods", CNI: "pods", Capability: "capabilities"}
)

func (rd *reader) readUses() {
	add := func(resources []*planparse.Resource, read func(side) Use) {
		rd.Uses = append(rd.Uses, changes(rd, resources, func(s side) *Use {
			if use := read(s); use.Role != "" {
				return &use
			}
			return nil
		})...)
	}
	add(rd.managed(clusterTypes...), func(s side) Use {
		return Use{ClusterRef: s.ownClusterRef(), Kind: ControlPlane, Name: s.name(), Role: s.role("role_arn", "eks")}
	})
	add(rd.managed(clusterTypes...), side.autoModeUse)
	add(rd.managed("aws_eks_node_group"), func(s side) Use {
		use := s.managedUse(NodeGroup, cmp.Or(s.text("node_group_name"), s.text("node_group_name_prefix")), "node_role_arn")
		use.Windows = strings.HasPrefix(s.planned("ami_type").Text(), "WINDOWS")
		use.Rolls = s.rollsNodes()
		return use
	})
	add(rd.managed("aws_eks_fargate_profile"), func(s side) Use {
		return s.managedUse(Fargate, s.text("fargate_profile_name"), "pod_execution_role_arn")
	})
	add(rd.managed("aws_eks_capability"), func(s side) Use {
		return s.managedUse(Capability, s.text("capability_name"), "role_arn")
	})
	add(rd.managed("aws_eks_addon", "aws_eks_pod_identity_association"), side.cniUse)
	add(rd.all(profileTypes...), rd.profileUses())
	add(rd.managed(manifestTypes...), side.nodeClassUse)
	rd.readLaunchRights()
}

func (s side) managedUse(kind UseKind, name, roleAttribute string) Use {
	return Use{ClusterRef: s.clusterRef("cluster_name"), Kind: kind, Name: name, Role: s.role(roleAttribute, services[kind])}
}

func (s side) rollsNodes() bool {
	return s.Action == planparse.Update && slices.ContainsFunc([][]string{{"version"}, {"release_version"}, {"launch_template", "version"}}, func(path []string) bool {
		return s.Before.Get(path...).Text() != s.After.Get(path...).Text()
	})
}

func (s side) autoModeUse() Use {
	use := Use{ClusterRef: s.ownClusterRef(), Kind: AutoMode, Name: s.name(), Role: s.text("compute_config", "node_role_arn")}
	if s.flag("compute_config", "enabled") && use.Role == "" && s.isAfter {
		if role := s.link(roleTypes, "compute_config", "node_role_arn"); role != nil {
			use.Role = s.like(role).ownARN()
		}
	}
	return use
}

func (s side) cniUse() Use {
	switch {
	case s.planned("addon_name").Text() == "vpc-cni":
		use := s.managedUse(CNI, "vpc-cni", "service_account_role_arn")
		use.Role = cmp.Or(use.Role, s.text("pod_identity_association", "role_arn"))
		return use
	case s.planned("service_account").Text() == "aws-node":
		return s.managedUse(CNI, "vpc-cni", "role_arn")
	}
	return Use{}
}

// profileUses reads instance profiles. The tags of what launches with one tell its cluster.
func (rd *reader) profileUses() func(side) Use {
	launchers := map[*planparse.Resource][]side{}
	if len(rd.all(profileTypes...)) > 0 {
		templates := map[*planparse.Resource]*planparse.Resource{}
		for _, r := range rd.managed("aws_launch_template", "aws_launch_configuration", "aws_instance") {
			s := rd.latest(r)
			templates[r] = s.firstLink(profileTypes, "iam_instance_profile.arn", "iam_instance_profile.name", "iam_instance_profile")
			launchers[templates[r]] = append(launchers[templates[r]], s)
		}
		for _, r := range rd.managed("aws_autoscaling_group") {
			s := rd.latest(r)
			template := s.firstLink(templateTypes, "launch_template.id", "launch_template.name", "launch_configuration",
				"mixed_instances_policy.launch_template.launch_template_specification.launch_template_id")
			launchers[templates[template]] = append(launchers[templates[template]], s)
		}
	}
	return func(s side) Use {
		use := Use{Kind: SelfManaged, Name: s.name(), Role: s.text("role_arn")}
		if !s.IsData() {
			use.Role, use.ByName = s.roleNamed("role"), true
		}
		for _, launcher := range launchers[s.Resource] {
			if name := launcher.taggedCluster(); name != "" {
				at := launcher.place()
				use.ClusterRef = ClusterRef{Name: name, Account: at.account, Region: at.region}
			}
			if use.ClusterRef.Name == "" && rd.runsWorkers(use.Role) {
				use.ClusterRef = rd.newClusterOf(launcher.Resource)
			}
			script, _ := base64.StdEncoding.DecodeString(launcher.planned("user_data").Text()) // other forms say nothing
			use.Windows = use.Windows || strings.Contains(string(script), "<powershell>")
		}
		return use
	}
}

// newClusterOf finds the cluster of workers whose tags are unknown while it is new: the one that they may wait for.
func (rd *reader) newClusterOf(launcher *planparse.Resource) ClusterRef {
	before, exact := rd.resolver.Prerequisites(launcher)
	clusters := slices.DeleteFunc(rd.managed(clusterTypes...), func(r *planparse.Resource) bool { return exact && !slices.Contains(before, r) })
	clusters = prefer(clusters, func(r *planparse.Resource) bool { return slices.Contains(before, r) })
	if len(clusters) != 1 || !clusters[0].Action.Adds() {
		return ClusterRef{}
	}
	return rd.after(clusters[0]).ownClusterRef()
}

func (rd *reader) runsWorkers(role string) bool {
	return slices.ContainsFunc(rd.Attachments, func(change Change[Attachment]) bool {
		attachment := cmp.Or(change.After, change.Before)
		return strings.Contains(attachment.Policy, "/AmazonEKSWorkerNode") && iam.Identity(attachment.Role) == iam.Identity(role)
	})
}

func (s side) firstLink(types []string, attributes ...string) *planparse.Resource {
	for _, attribute := range attributes {
		if r := s.link(types, strings.Split(attribute, ".")...); r != nil {
			return r
		}
	}
	return nil
}

func (s side) taggedCluster() string {
	keys := s.planned("tags").Keys()
	for _, tag := range s.planned("tag").Items() {
		keys = append(keys, tag.Get("key").Text())
	}
	for _, specification := range s.planned("tag_specifications").Items() {
		keys = append(keys, specification.Get("tags").Keys()...)
	}
	for _, key := range keys {
		if name, ok := strings.CutPrefix(key, "kubernetes.io/cluster/"); ok {
			return name
		}
	}
	return ""
}

func (s side) nodeClassUse() Use {
	object := s.manifest()
	kind, isClass := map[string]UseKind{"EC2NodeClass": Karpenter, "NodeClass": NodeClass}[object.Get("kind").Text()]
	role := object.Get("spec", "role")
	if !isClass || role.Text() == "" {
		return Use{}
	}
	return Use{
		ClusterRef: s.rd.providerOf(s.Resource).ClusterRef, Kind: kind, Name: s.rd.text(object.Get("metadata", "name")), ByName: true,
		Role: s.rd.derived(iam.ARN{Account: iam.AnyAccount, Partition: "aws", Kind: iam.Role, Path: "/", Name: role.Text()}.String(), role),
	}
}

// readLaunchRights finds Karpenter's nodes, which no resource shows, by its controller's right to launch with their role.
func (rd *reader) readLaunchRights() {
	for _, r := range rd.managed("aws_iam_policy", "aws_iam_role_policy") {
		before, after := rd.before(r).passedRoles(), rd.after(r).passedRoles()
		if r.Remains() && !r.After.Get("policy").Known() {
			after = nil // it follows a role that is replaced
		}
		for _, role := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after)))) {
			change, use := Change[Use]{Resource: rd.resource(r)}, &Use{Kind: Karpenter, Name: rd.latest(r).text("name"), Role: role}
			if slices.Contains(before, role) {
				change.Before = use
			}
			if slices.Contains(after, role) {
				change.After = use
			}
			rd.Uses = append(rd.Uses, change)
		}
	}
}

func (s side) passedRoles() []string {
	policy := s.planned("policy")
	if text := policy.Text(); !strings.Contains(text, "iam:PassRole") || !strings.Contains(text, "ec2:CreateFleet") {
		return nil
	}
	var roles []string
	for _, statement := range statements(policy.Text()) {
		if !slices.ContainsFunc(statement.Get("Action").Leaves(), func(action val.Value) bool { return action.Text() == "iam:PassRole" }) {
			continue
		}
		for _, resource := range statement.Get("Resource").Leaves() {
			if isRoleARN(resource.Text()) && !strings.Contains(resource.Text(), "*") {
				roles = append(roles, s.rd.derived(resource.Text(), policy))
			}
		}
	}
	return roles
}

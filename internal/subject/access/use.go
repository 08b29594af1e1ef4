package access

import (
	"cmp"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/subject/impact/estimate"
	"github.com/eksgate/eksgate/internal/subject/provider"
)

// Use is something that runs as a role. Its cluster is empty when nothing ties it to one.
type Use struct {
	fact.ClusterRef
	Kind eks.UseKind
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
	services = map[eks.UseKind]string{
		eks.UseNodeGroup: "ec2", eks.UseFargate: "eks-fargate-pods", eks.UseCNI: "pods",
		eks.UseCapability: "capabilities",
	}
)

func readUses(rd *reading.Reader) {
	add := func(resources []*planparse.Resource, read func(reading.Side) Use) {
		fact.Add(rd.Found, reading.Changes(rd, resources, func(s reading.Side) *Use {
			if use := read(s); use.Role != "" {
				return &use
			}
			return nil
		})...)
	}
	add(rd.Managed(cluster.Types...), func(s reading.Side) Use {
		return Use{
			ClusterRef: cluster.OwnRef(s), Kind: eks.UseControlPlane, Name: s.OwnName(),
			Role: iam.RoleAt(s, "role_arn", "eks"),
		}
	})
	add(rd.Managed(cluster.Types...), autoModeUse)
	add(rd.Managed("aws_eks_node_group"), func(s reading.Side) Use {
		use := readManagedUse(s, eks.UseNodeGroup, cmp.Or(s.Text("node_group_name"), s.Text("node_group_name_prefix")),
			"node_role_arn")
		use.Windows = strings.HasPrefix(s.Raw("ami_type").Text(), "WINDOWS")
		use.Rolls = estimate.RollsNodes(s)
		return use
	})
	add(rd.Managed("aws_eks_fargate_profile"), func(s reading.Side) Use {
		return readManagedUse(s, eks.UseFargate, s.Text("fargate_profile_name"), "pod_execution_role_arn")
	})
	add(rd.Managed("aws_eks_capability"), func(s reading.Side) Use {
		return readManagedUse(s, eks.UseCapability, s.Text("capability_name"), "role_arn")
	})
	add(rd.Managed("aws_eks_addon", "aws_eks_pod_identity_association"), cniUse)
	add(rd.All(profileTypes...), profileUses(rd))
	add(rd.Managed(provider.ManifestTypes...), nodeClassUse)
	readLaunchRights(rd)
}

func readManagedUse(s reading.Side, kind eks.UseKind, name, roleAttribute string) Use {
	return Use{
		ClusterRef: cluster.RefAt(s, "cluster_name"), Kind: kind, Name: name,
		Role: iam.RoleAt(s, roleAttribute, services[kind]),
	}
}

func autoModeUse(s reading.Side) Use {
	use := Use{
		ClusterRef: cluster.OwnRef(s), Kind: eks.UseAutoMode, Name: s.OwnName(),
		Role: s.Text("compute_config", "node_role_arn"),
	}
	if s.Flag("compute_config", "enabled") && use.Role == "" && s.IsAfter {
		if role := s.Linked(iam.RoleTypes, "compute_config", "node_role_arn"); role != nil {
			use.Role = iam.OwnARN(s.Like(role))
		}
	}
	return use
}

func cniUse(s reading.Side) Use {
	switch {
	case s.Raw("addon_name").Text() == "vpc-cni":
		use := readManagedUse(s, eks.UseCNI, "vpc-cni", "service_account_role_arn")
		use.Role = cmp.Or(use.Role, s.Text("pod_identity_association", "role_arn"))
		return use
	case s.Raw("service_account").Text() == "aws-node":
		return readManagedUse(s, eks.UseCNI, "vpc-cni", "role_arn")
	}
	return Use{}
}

// servicesOf lists the services that have to assume a role, for its uses that stay.
func servicesOf(uses []eks.Use) []string {
	var needed []string
	for _, use := range uses {
		switch {
		case !use.After || use.Kind == eks.UseCNI || use.Kind == eks.UseCapability:
		case use.Kind == eks.UseControlPlane:
			needed = append(needed, "eks")
		default:
			needed = append(needed, cmp.Or(services[use.Kind], "ec2"))
		}
	}
	return needed
}

// ProvesEKS is false for a use that is tied to no cluster, as an untagged instance profile is.
func (u Use) ProvesEKS() bool { return u.ClusterRef != fact.ClusterRef{} }

// orderOf says when a resource is made, relative to the new node groups and Fargate profiles of its plan.
func orderOf(rd *reading.Reader, subject *planparse.Resource) eks.Order {
	return rd.OrderAmong(subject, rd.Renewed("aws_eks_node_group", "aws_eks_fargate_profile"))
}

// RunsAs makes it a cluster.Tenant.
func (u Use) RunsAs() string { return u.Role }

// identity tells a use from the others of its cluster.
func (u *Use) identity() [2]string { return [2]string{string(u.Kind), u.Name} }

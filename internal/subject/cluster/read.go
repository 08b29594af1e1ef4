package cluster

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/iam"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/val"
)

var (
	// Types lists the resource types that stand for a cluster.
	Types       = []string{"aws_eks_cluster"}
	subnetTypes = []string{"aws_subnet"}
	// GroupTypes lists those that stand for a security group.
	GroupTypes = []string{"aws_security_group", "aws_default_security_group"}
)

// State is a cluster on one side of the apply.
type State struct {
	eks.ClusterSettings
	Ref                     fact.ClusterRef
	Partition               string
	VPC                     string
	Subnets, SecurityGroups fact.IDs
	// OwnGroup is the ID of the security group that EKS makes.
	OwnGroup string
	IPv6     bool
	// Changed names the attributes that an update changes.
	Changed []string
	// Survey is set when the cluster was read live.
	Survey *eks.Survey
}

func readClusters(rd *reading.Reader) {
	// A postponed data source reveals nothing but the name.
	resources := slices.DeleteFunc(rd.All(Types...), func(r *planparse.Resource) bool { return r.Action == op.Read })
	reading.Record(rd, resources, readState)
}

func readState(s reading.Side) *State {
	c := &State{Ref: OwnRef(s), Partition: s.Place().Partition, VPC: readVPC(s)}
	c.ClusterSettings = eks.ClusterSettings{
		Endpoint: c.Ref.Endpoint,
		Mode:     readMode(s),
		Version:  s.Text("version"),
		CreatorAdmin: s.IsData() ||
			s.Raw("access_config", "bootstrap_cluster_creator_admin_permissions").Data != false,
		Role:               iam.RoleAt(s, "role_arn", "eks"),
		KMSKey:             s.Text("encryption_config", "provider", "key_arn"),
		Issuer:             IssuerOf(s),
		PublicAccess:       s.Raw("vpc_config", "endpoint_public_access").Data != false,
		PrivateAccess:      s.Flag("vpc_config", "endpoint_private_access"),
		PublicCIDRs:        s.Texts("vpc_config", "public_access_cidrs"),
		AllCIDRs:           s.Value("vpc_config", "public_access_cidrs").Known(),
		DeletionProtection: s.Flag("deletion_protection"),
		AutoMode:           s.Value("compute_config", "enabled").Data == true,
		NodePools:          s.Texts("compute_config", "node_pools"),
		BootstrapsAddons:   s.Raw("bootstrap_self_managed_addons").Data != false,
		ForcesUpdate:       s.Flag("force_update_version"),
	}
	c.Subnets = s.IDs(subnetTypes, "vpc_config", "subnet_ids")
	c.SecurityGroups = s.IDs(GroupTypes, "vpc_config", "security_group_ids")
	c.OwnGroup = s.Text("vpc_config", "cluster_security_group_id")
	c.SubnetCount = len(s.Value("vpc_config", "subnet_ids").Items())
	c.IPv6 = s.Raw("kubernetes_network_config", "ip_family").Text() == "ipv6"
	if !s.IsAfter {
		return c
	}
	if s.Action == op.Update {
		was := readState(s.Reader.Before(s.Resource))
		c.Changed = s.Changed()
		// EKS never changes the key of a cluster that has one, whatever the plan shows.
		c.KMSKey, c.CreatorAdmin = cmp.Or(was.KMSKey, c.KMSKey), was.CreatorAdmin
		c.Version = cmp.Or(c.Version, was.Version)
		if !s.Value("compute_config", "enabled").Known() {
			c.AutoMode = was.AutoMode
		}
		if !s.Value("compute_config", "node_pools").Known() {
			c.NodePools = was.NodePools
		}
		if !s.Value("vpc_config", "public_access_cidrs").Known() {
			c.PublicCIDRs = was.PublicCIDRs
			s.NoteUnknown(c.Ref, nil, "vpc_config", "public_access_cidrs")
		}
	} else if block := s.Raw("access_config"); len(block.Items()) > 0 &&
		!block.Get("bootstrap_cluster_creator_admin_permissions").Set() {
		c.CreatorAdmin = false // the provider sends false for a flag that is left out of the block
	}
	if c.Mode == eks.UnknownMode {
		s.NoteUnknown(c.Ref, nil, "access_config", "authentication_mode")
	}
	return c
}

// readVPC takes the VPC from the cluster's subnets where it can, because that is how a NAT gateway's is found.
func readVPC(s reading.Side) string {
	if len(s.Reader.All("aws_nat_gateway")) > 0 {
		if subnet := s.Linked(subnetTypes, "vpc_config", "subnet_ids", "0"); subnet != nil {
			return s.Like(subnet).Text("vpc_id")
		}
	}
	return s.Text("vpc_config", "vpc_id")
}

func readMode(s reading.Side) eks.Mode {
	path := []string{"access_config", "authentication_mode"}
	switch mode := s.Value(path...); {
	case mode.Text() != "":
		return eks.Mode(mode.Text())
	case !mode.Known() && s.Reader.WhyUnknown(s.Argument(path...).Origins) != nil:
		return eks.UnknownMode
	case s.IsAfter && s.Action == op.Update:
		return readMode(s.Reader.Before(s.Resource))
	case s.IsAfter, len(s.Before.Get("access_config").Items()) == 0 && !s.IsData():
		return eks.ConfigMapMode // the API's default, and all that providers before 5.33 knew
	}
	return eks.UnknownMode
}

// IssuerOf returns a cluster's OIDC issuer, or a stand-in for that of a new cluster.
func IssuerOf(s reading.Side) string { return s.Text("identity", "oidc", "issuer") }

// predictIdentity names the issuer of a new cluster after the cluster. A postponed data source gives that of the
// cluster which it looks up.
func predictIdentity(s reading.Side) val.Value {
	if s.IsData() {
		for _, r := range s.Reader.Managed(Types...) {
			if r.Remains() && s.Like(r).OwnName() == s.Text("name") {
				return s.Like(r).Value("identity")
			}
		}
		return val.Value{}
	}
	issuer := "https://(issuer of " + s.OwnName() + ")"
	if s.Action == op.Update {
		issuer = IssuerOf(s.Reader.Before(s.Resource))
	}
	return val.Value{
		Data: []any{map[string]any{"oidc": []any{map[string]any{"issuer": issuer}}}}, Sensitive: s.Raw("name").Secret(),
	}
}

// predictOwnGroup names the security group that EKS makes for a new cluster, beside what the source says of its
// network.
func predictOwnGroup(s reading.Side) val.Value {
	own := val.Object(map[string]val.Value{"cluster_security_group_id": {Data: s.StandIn()}})
	written := val.Overlay(s.Raw("vpc_config"), s.Reader.Resolver.Written(s.Resource, "vpc_config"))
	return val.Overlay(written, val.List([]val.Value{own}))
}

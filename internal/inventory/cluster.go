package inventory

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/planparse"
)

var (
	clusterTypes = []string{"aws_eks_cluster"}
	subnetTypes  = []string{"aws_subnet"}
)

func (rd *reader) readClusters() {
	// A postponed data source reveals nothing but the name.
	resources := slices.DeleteFunc(rd.all(clusterTypes...), func(r *planparse.Resource) bool { return r.Action == planparse.Read })
	rd.Clusters = changes(rd, resources, side.cluster)
}

func (s side) cluster() *Cluster {
	c := &Cluster{
		ClusterRef:         s.ownClusterRef(),
		Partition:          s.place().partition,
		VPC:                s.vpc(),
		Mode:               s.mode(),
		Version:            s.text("version"),
		CreatorAdmin:       s.IsData() || s.planned("access_config", "bootstrap_cluster_creator_admin_permissions").Data != false,
		Role:               s.role("role_arn", "eks"),
		KMSKey:             s.text("encryption_config", "provider", "key_arn"),
		Issuer:             s.issuer(),
		PublicAccess:       s.planned("vpc_config", "endpoint_public_access").Data != false,
		PrivateAccess:      s.flag("vpc_config", "endpoint_private_access"),
		PublicCIDRs:        s.texts("vpc_config", "public_access_cidrs"),
		DeletionProtection: s.flag("deletion_protection"),
		AutoMode:           s.flag("compute_config", "enabled"),
	}
	if !s.isAfter {
		return c
	}
	if s.Action == planparse.Update {
		was := s.rd.before(s.Resource).cluster()
		c.Changed = s.Changed()
		// EKS never changes the key of a cluster that has one, whatever the plan shows.
		c.KMSKey, c.CreatorAdmin = cmp.Or(was.KMSKey, c.KMSKey), was.CreatorAdmin
		if !s.value("vpc_config", "public_access_cidrs").Known() {
			c.PublicCIDRs = was.PublicCIDRs
			s.noteUnknown(c.ClusterRef, nil, "vpc_config", "public_access_cidrs")
		}
	} else if block := s.planned("access_config"); len(block.Items()) > 0 && !block.Get("bootstrap_cluster_creator_admin_permissions").Set() {
		c.CreatorAdmin = false // the provider sends false for a flag that is left out of the block
	}
	if c.Mode == UnknownMode {
		s.noteUnknown(c.ClusterRef, nil, "access_config", "authentication_mode")
	}
	return c
}

// vpc takes the VPC from the cluster's subnets where it can, because that is how a NAT gateway's is found.
func (s side) vpc() string {
	if len(s.rd.byType["aws_nat_gateway"]) > 0 {
		if subnet := s.link(subnetTypes, "vpc_config", "subnet_ids", "0"); subnet != nil {
			return s.like(subnet).text("vpc_id")
		}
	}
	return s.text("vpc_config", "vpc_id")
}

func (s side) mode() string {
	path := []string{"access_config", "authentication_mode"}
	switch mode := s.value(path...); {
	case mode.Text() != "":
		return mode.Text()
	case !mode.Known() && s.rd.whyUnknown(s.rd.resolver.Argument(s.Resource, path...).Origins) != nil:
		return UnknownMode
	case s.isAfter && s.Action == planparse.Update:
		return s.rd.before(s.Resource).mode()
	case s.isAfter || len(s.Before.Get("access_config").Items()) == 0 && !s.IsData():
		return ConfigMapMode // the API's default, and all that providers before 5.33 knew
	}
	return UnknownMode
}

func (s side) issuer() string {
	if issuer := s.text("identity", "oidc", "issuer"); issuer != "" || !s.isAfter {
		return issuer
	}
	return "https://(issuer of " + s.name() + ")"
}

// ownClusterRef refers to the cluster that a cluster resource, or a data source of one, stands for.
func (s side) ownClusterRef() ClusterRef {
	if s.IsData() {
		ref := s.clusterRef("name")
		ref.Endpoint = s.planned("endpoint").Text()
		return ref
	}
	at := s.place()
	return ClusterRef{Name: s.name(), Account: at.account, Region: at.region, Endpoint: s.planned("endpoint").Text()}
}

// clusterRef refers to the cluster that an argument names.
func (s side) clusterRef(attribute string) ClusterRef {
	at := s.place()
	ref := ClusterRef{Name: s.text(attribute), Account: at.account, Region: at.region}
	if ref.Name != "" || !s.isAfter {
		return ref
	}
	found := s.candidates([]string{attribute}, clusterTypes, func(r *planparse.Resource) bool { return r != s.Resource })
	if len(found) == 1 && found[0].Resource != s.Resource && (!s.IsData() || !found[0].Resource.IsData()) {
		return s.like(found[0].Resource).ownClusterRef()
	}
	if ref.Name = s.rd.before(s.Resource).text(attribute); ref.Name == "" {
		ref.Presumed = true
		if !s.IsData() {
			s.noteUnknown(ref, found, attribute)
		}
	}
	return ref
}

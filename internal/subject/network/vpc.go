package network

import (
	"cmp"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

const (
	dnsSupport   = "enable_dns_support"
	dnsHostnames = "enable_dns_hostnames"
)

// vpc says which of a VPC's DNS attributes are known to be off.
type vpc struct {
	id                           string
	lacksSupport, lacksHostnames bool
}

func readVPC(s reading.Side) *vpc {
	if s.Text("id") == "" {
		return nil
	}
	return &vpc{s.Text("id"), s.Value(dnsSupport).Data == false, s.Value(dnsHostnames).Data == false}
}

// vpcOfCluster asks a subnet where the cluster does not say, as a new one does not.
func (t *topology) vpcOfCluster(c cluster.State) string {
	if t.vpcs[c.VPC] == nil && len(c.Subnets.List) > 0 {
		return cmp.Or(t.vpcOf(c.Subnets.List[0]), c.VPC)
	}
	return c.VPC
}

func (s site) vpcDNS() []eks.VPCAttribute {
	h := s.vpcs[s.vpcOfCluster(s.is)]
	if h.After() == nil {
		return nil
	}
	was, is, resource := fact.ValueOr(h.Before()), h.After(), h.Holder()
	return []eks.VPCAttribute{
		{Resource: resource, Name: dnsSupport, Before: !was.lacksSupport, After: !is.lacksSupport},
		{Resource: resource, Name: dnsHostnames, Before: !was.lacksHostnames, After: !is.lacksHostnames},
	}
}

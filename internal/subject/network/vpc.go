package network

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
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

func (s site) vpcDNS() []eks.VPCAttribute {
	h := s.vpcs[s.is.VPC]
	if h == nil && len(s.is.Subnets.List) > 0 {
		h = s.vpcs[fact.ValueOr(s.subnets[s.is.Subnets.List[0]].After()).VPC]
	}
	if h.After() == nil {
		return nil
	}
	was, is, resource := fact.ValueOr(h.Before()), h.After(), h.Holder()
	return []eks.VPCAttribute{
		{Resource: resource, Name: dnsSupport, Before: !was.lacksSupport, After: !is.lacksSupport},
		{Resource: resource, Name: dnsHostnames, Before: !was.lacksHostnames, After: !is.lacksHostnames},
	}
}

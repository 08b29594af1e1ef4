package network

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
)

// Subnet is a subnet on one side of the apply. A new one may give only its zone's name, or only that zone's ID.
type Subnet struct {
	ID, Zone, ZoneID, VPC string
	// IPv4 and IPv6 are its ranges, if it has them and they are known.
	IPv4, IPv6 netip.Prefix
	// PublicIPs is true when what is launched there gets a public address.
	PublicIPs bool
}

func readSubnet(s reading.Side) *Subnet {
	if s.Text("id") == "" {
		return nil
	}
	return &Subnet{
		ID: s.Text("id"), Zone: s.Text("availability_zone"), ZoneID: s.Text("availability_zone_id"),
		VPC:  s.ID(vpcTypes, "vpc_id"),
		IPv4: RangeOf(s.Value("cidr_block").Text()), IPv6: RangeOf(s.Raw("ipv6_cidr_block").Text()),
		PublicIPs: s.Raw("map_public_ip_on_launch").Data != false,
	}
}

// RangeOf parses a CIDR. Any other text gives a prefix that is not valid.
func RangeOf(text string) netip.Prefix {
	prefix, _ := netip.ParsePrefix(text)
	return prefix.Masked()
}

// zonesOf gives the zone of each subnet for which some inventory shows it.
func zonesOf(run fact.Run) map[string]string {
	subnets, names := map[string]*Subnet{}, map[string]string{}
	for _, change := range fact.Everywhere[Subnet](run) {
		for _, subnet := range []*Subnet{change.Before, change.After} {
			if subnet != nil {
				subnets[subnet.ID], names[subnet.ZoneID] = subnet, cmp.Or(subnet.Zone, names[subnet.ZoneID])
			}
		}
	}
	delete(names, "")
	zones := map[string]string{}
	for id, subnet := range subnets {
		zones[id] = cmp.Or(subnet.Zone, names[subnet.ZoneID])
	}
	return zones
}

func (n *Networks) spread(subnets fact.IDs) eks.Spread {
	spread := eks.Spread{AllZones: len(subnets.List) > 0 && !subnets.Partial}
	for _, id := range subnets.List {
		if zone := n.zones[id]; zone != "" {
			spread.Zones = append(spread.Zones, zone)
		} else {
			spread.AllZones = false
		}
	}
	spread.Zones = slices.Compact(slices.Sorted(slices.Values(spread.Zones)))
	return spread
}

package network

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// Subnet is a subnet on one side of the apply. A new one may give only its zone's name, or only that zone's ID.
type Subnet struct {
	ID, Zone, ZoneID string
}

func readSubnet(s domain.Side) *Subnet {
	if s.Text("id") == "" {
		return nil
	}
	return &Subnet{ID: s.Text("id"), Zone: s.Text("availability_zone"), ZoneID: s.Text("availability_zone_id")}
}

func describeZones(run *domain.Run) {
	subnets, names := map[string]*Subnet{}, map[string]string{}
	for _, change := range domain.Everywhere[Subnet](run) {
		for _, subnet := range []*Subnet{change.Before, change.After} {
			if subnet != nil {
				subnets[subnet.ID], names[subnet.ZoneID] = subnet, cmp.Or(subnet.Zone, names[subnet.ZoneID])
			}
		}
	}
	delete(names, "")
	describe := func(state *eks.ClusterState, c *cluster.State) {
		ids := join.ValueOr(c).Subnets
		state.AllZones = len(ids.List) > 0 && !ids.Partial
		for _, id := range ids.List {
			subnet := join.ValueOr(subnets[id])
			if zone := cmp.Or(subnet.Zone, names[subnet.ZoneID]); zone != "" {
				state.Zones = append(state.Zones, zone)
			} else {
				state.AllZones = false
			}
		}
		state.Zones = slices.Compact(slices.Sorted(slices.Values(state.Zones)))
	}
	for _, c := range cluster.All(run) {
		describe(&c.Described.Before, c.Own().Before())
		describe(&c.Described.After, c.Own().After())
	}
}

package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// way is a subnet's route table, with the association that leads to it if the apply takes that away.
type way struct {
	table  string
	routes []*entry[Route]
	// complete is true when those are all its routes.
	complete bool
	// isSupplied is true when the apply gives the subnet another table, or gives it routes that are not known.
	isSupplied bool
	loss       *eks.Resource
}

// wayOf falls back on the VPC's main table only where the subnet is seen to have no other.
func (v view) wayOf(subnet string) (w way) {
	own := v.associations[subnet]
	if v.when == before && fact.ValueOr(own.Before()).Table != fact.ValueOr(own.After()).Table {
		w.loss = new(own.Holder())
	}
	hasNoOther := own != nil || v.subnets[subnet].Addition() != nil || v.subnets[subnet].Find(fact.IsLive) != nil
	hasStray, deciding := v.when != before && v.associations[""] != nil, own
	if vpc := fact.ValueOr(at(v.subnets[subnet], v.when)).VPC; at(own, v.when) == nil && hasNoOther && !hasStray &&
		vpc != "" {
		deciding = v.associations[vpc]
	}
	if association := at(deciding, v.when); association != nil {
		w.table = association.Table
		w.isSupplied = v.when != before && (deciding.Before() == nil || deciding.Before().Table != w.table)
	}
	strays, _ := v.routes.at("", v.when)
	w.isSupplied = w.isSupplied || hasStray || len(strays) > 0 || v.routes.mayGrow(w.table)
	if w.table != "" {
		w.routes, w.complete = v.routes.at(w.table, v.when)
		w.complete = w.complete && len(strays) == 0
		w.routes = slices.DeleteFunc(w.routes, func(e *entry[Route]) bool { return v.isWithdrawn(w.table, e.item) })
	}
	return w
}

// isWithdrawn reports whether a route was announced by a gateway that no longer propagates to its table.
func (v view) isWithdrawn(table string, route Route) bool {
	propagation := v.routes.lists[table].byItem[Propagation(route.Target)]
	return route.Kind == Propagated && propagation != nil && !propagation.isThere(v.when)
}

// toAWS follows nodes in one subnet to some services. Without private access they also need the API's public endpoint.
func (v view) toAWS(n *nodes, subnet string, services []string, privateAccess bool) passage {
	w := v.wayOf(subnet)
	direct := v.toInternet(n, subnet, w)
	if !w.complete {
		direct.open = max(direct.open, v.crediting(w.isSupplied).unseen())
	}
	for _, e := range w.routes {
		if v.leadsOutOfSight(e) {
			beyond := passage{open: v.crediting(isMeantAsWayOut(e, w)).unseen()}.losing(e.revoker(), eks.RoutePart, "")
			direct = either(direct, beyond.losing(w.loss, eks.RoutePart, ""))
		}
	}
	captured := v.pastCapturingEndpoints(n, subnet, w, services)
	if !privateAccess {
		return both(direct, captured)
	}
	private, missing := passage{open: fact.Yes}, []string{}
	for _, name := range services {
		one := v.toEndpoint(n, subnet, w, name)
		private = both(private, one)
		if one.open == fact.No {
			missing = append(missing, name)
		}
	}
	result := either(direct, private)
	result.lacks.services = missing
	return both(result, captured)
}

func (v view) leadsOutOfSight(e *entry[Route]) bool {
	switch destination := RangeOf(e.item.Destination); {
	case destination.IsValid() && destination.Addr().Is6():
		return v.ipv6
	case isSideRoute(e):
		return true
	}
	return !isDefault(e.item) || !isFollowed(e.item) || fact.ValueOr(at(v.nats[e.item.Target], v.when)).IsPrivate
}

// isMeantAsWayOut reports whether a route that leads out of sight comes or goes with the apply, or else is so wide that
// it took the traffic from the default route already.
func isMeantAsWayOut(e *entry[Route], w way) bool {
	destination := RangeOf(e.item.Destination)
	isWide := destination.Addr().Is4() && destination.Bits() > 0
	return !isSideRoute(e) && (e.isChanged() || w.isSupplied || w.loss != nil || isWide)
}

// widestNetwork is the prefix length of 10.0.0.0/8. No such range holds the addresses of all the services.
const widestNetwork = 8

// isSideRoute reports whether a route is no way to the internet by any sign, though a proxy or endpoints may lie behind
// it. A peer lends none of its gateways, and a propagation that the plan leaves alone was not made to replace anything.
func isSideRoute(e *entry[Route]) bool {
	if e.item == Propagation(e.item.Target) {
		return e.isThere(before) && e.isThere(after)
	}
	return e.item.Kind == ToPeer || RangeOf(e.item.Destination).Bits() >= widestNetwork
}

func isFollowed(route Route) bool { return route.Kind == ToNAT || route.Kind == ToInternet }

func isDefault(route Route) bool { return route.Destination == "0.0.0.0/0" }

func (v view) toInternet(n *nodes, subnet string, w way) passage {
	routed := v.byDefaultRoute(w, func(behind view, route Route) passage {
		if route.Kind == ToNAT {
			return both(behind.throughNAT(route.Target), v.pastNAT(subnet, route.Target))
		}
		if v.subnets[subnet] == nil {
			return both(v.throughGateway(route.Target), behind.withPublicAddress(n, subnet))
		}
		return both(v.throughGateway(route.Target), v.withPublicAddress(n, subnet))
	})
	allowed := v.anyRule(n.party, eks.Egress, https, v.fitsInternet)
	allowed.lacks.group = last(n.groups.List)
	return both(v.connect(subnet, "", https, replyPort), both(routed, allowed))
}

func (v view) byDefaultRoute(w way, follow func(view, Route) passage) passage {
	result := lacking(eks.RoutePart)
	if !w.complete {
		result.open = v.crediting(w.isSupplied).unseen()
	}
	for _, e := range w.routes {
		if !isDefault(e.item) || v.sceptical && isSideRoute(e) {
			continue
		}
		behind := v.crediting(isMeantAsWayOut(e, w))
		onward := passage{open: behind.unseen(), lacks: result.lacks}
		if isFollowed(e.item) {
			onward = follow(behind, e.item)
		}
		result = either(both(passage{open: fact.Yes}.losing(e.revoker(), eks.RoutePart, "").losing(w.loss,
			eks.RoutePart, ""), onward), result)
	}
	return result
}

// throughNAT takes a gateway that is out of sight to work, and so one whose own route has never been in sight.
func (v view) throughNAT(id string) passage {
	h := v.nats[id]
	nat := at(h, v.when)
	switch {
	case h == nil || id == "":
		return passage{open: fact.Yes}
	case nat == nil:
		return lacking(eks.Gateway)
	case nat.IsPrivate:
		return passage{open: v.crediting(h.Addition() != nil).unseen(), lacks: lack{part: eks.Gateway}}
	case nat.Subnet == "":
		return passage{open: fact.Yes}.losing(removal(h), eks.Gateway, "")
	}
	w := v.wayOf(nat.Subnet)
	onward := v.byDefaultRoute(w, func(v view, route Route) passage {
		switch {
		case route.Kind != ToNAT:
			return v.throughGateway(route.Target)
		case route.Target == id:
			return lacking(eks.Gateway)
		}
		return passage{open: v.unseen()}
	})
	former := v
	former.when = before
	earlier := former.wayOf(nat.Subnet)
	losesTable := v.when != before && earlier.loss != nil && !w.isSupplied
	if !w.complete && len(w.routes)+len(earlier.routes) == 0 && !losesTable {
		onward = passage{open: fact.Yes}.losing(w.loss, eks.RoutePart, "")
	}
	if onward.open == fact.No {
		onward.lacks.part = eks.Gateway
	}
	return both(passage{open: fact.Yes}.losing(removal(h), eks.Gateway, ""), onward)
}

func (v view) throughGateway(id string) passage {
	if h := v.gateways[id]; h != nil && at(h, v.when) == nil {
		return lacking(eks.Gateway)
	}
	return passage{open: fact.Yes}.losing(removal(v.gateways[id]), eks.Gateway, "")
}

// withPublicAddress is unknown where a launch template may ask for an address that the subnet does not give.
func (v view) withPublicAddress(n *nodes, id string) passage {
	h := v.subnets[id]
	switch subnet := at(h, v.when); {
	case n.asksForAddress, subnet != nil && subnet.PublicIPs && fact.ValueOr(h.After()).PublicIPs:
		return passage{open: fact.Yes}
	case subnet != nil && subnet.PublicIPs:
		return passage{open: fact.Yes}.losing(new(h.Holder()), eks.PublicAddress, "")
	case subnet == nil || n.hasTemplate:
		return passage{open: v.unseen(), lacks: lack{part: eks.PublicAddress}}
	}
	return lacking(eks.PublicAddress)
}

func (v view) toEndpoint(n *nodes, subnet string, w way, name string) passage {
	vpc, result := fact.ValueOr(at(v.subnets[subnet], v.when)).VPC, lacking(eks.RoutePart)
	if vpc == "" {
		result.open = v.crediting(v.addsEndpoints).unseen()
		return result
	}
	for _, h := range slices.Concat(v.endpoints[vpc], v.endpoints[""]) {
		endpoint := at(h, v.when)
		if endpoint == nil || endpoint.Service != name && endpoint.Service != "" {
			continue
		}
		v := v.crediting(h.Addition() != nil)
		through := v.throughEndpoint(n, subnet, w, *endpoint)
		if endpoint.Service == "" || endpoint.VPC == "" {
			through.open = min(through.open, v.unseen())
		}
		if endpoint.PrivateDNS && h.After() != nil && !h.After().PrivateDNS {
			through = through.losing(new(h.Holder()), eks.Gateway, "")
		}
		result = either(result, through.losing(removal(h), eks.Gateway, ""))
	}
	return result
}

func (v view) throughEndpoint(n *nodes, subnet string, w way, endpoint Endpoint) passage {
	entries, complete := v.attached.at(endpoint.ID, v.when)
	strays, _ := v.attached.at("", v.when)
	attached, losses := fact.IDs{Partial: !complete || len(strays) > 0}, passage{open: fact.Yes}
	v = v.crediting(len(strays) > 0 || v.attached.mayGrow(endpoint.ID))
	for _, e := range entries {
		v = v.crediting(v.when != before && e.isChanged())
		attached.List = append(attached.List, string(e.item))
		if !endpoint.IsGateway || string(e.item) == w.table {
			losses = losses.losing(e.revoker(), eks.Gateway, "")
		}
	}
	switch {
	case !endpoint.IsGateway:
		// An outbound rule for a range is also held against the nodes' own subnet, where an interface mostly is.
		from, to := party{groups: n.groups, subnets: fact.IDs{List: []string{subnet}}}, party{groups: attached}
		result := both(v.filter(to, eks.Ingress, https, from), either(v.filter(from, eks.Egress, https, to),
			v.filter(from, eks.Egress, https, party{groups: attached, subnets: from.subnets})))
		result = both(result, v.acrossSubnets(from, party{subnets: endpoint.Subnets}, https))
		if !endpoint.PrivateDNS { // a private zone may lead the name there
			result.open = min(result.open, v.crediting(v.addsZones).unseen())
		}
		return both(result, losses)
	case slices.Contains(attached.List, w.table):
		losses = both(losses, v.connect(subnet, "", https, replyPort))
		return both(losses, v.anyRule(n.party, eks.Egress, https, func(peer string) fact.Answer {
			if isPrefixList(peer) {
				return fact.Yes
			}
			return v.fitsInternet(peer)
		}))
	case attached.Partial:
		return passage{open: v.unseen(), lacks: lack{part: eks.RoutePart}}
	}
	return lacking(eks.RoutePart)
}

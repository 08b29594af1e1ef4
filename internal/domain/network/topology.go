package network

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
)

// topology joins the networks of all the plans, and of the account, by the IDs of their parts.
type topology struct {
	vpcs         join.Histories[string, vpc]
	subnets      join.Histories[string, Subnet]
	groups       join.Histories[string, Group]
	prefixLists  join.Histories[string, prefixList]
	associations join.Histories[string, Association]
	nats         join.Histories[string, NAT]
	gateways     join.Histories[string, internetGateway]
	// endpoints lists them by VPC. Those of a VPC that is not known are under "".
	endpoints map[string][]*join.History[Endpoint]
	rules     *ledger[Permission]
	routes    *ledger[Route]
	attached  *ledger[Attached]
	// unread holds the groups that EKS made, and whose rules are taken to be those that they start with.
	unread map[string]bool
}

func newTopology(run domain.Run, clusters *cluster.Index) *topology {
	t := &topology{
		unread:       map[string]bool{},
		vpcs:         join.HistoriesOf(domain.Everywhere[vpc](run), func(v *vpc) string { return v.id }),
		subnets:      join.HistoriesOf(domain.Everywhere[Subnet](run), func(s *Subnet) string { return s.ID }),
		groups:       join.HistoriesOf(domain.Everywhere[Group](run), func(g *Group) string { return g.ID }),
		prefixLists:  join.HistoriesOf(domain.Everywhere[prefixList](run), func(p *prefixList) string { return p.id }),
		associations: join.HistoriesOf(domain.Everywhere[Association](run), func(a *Association) string { return a.Subject }),
		nats:         join.HistoriesOf(domain.Everywhere[NAT](run), func(n *NAT) string { return n.ID }),
		gateways:     join.HistoriesOf(domain.Everywhere[internetGateway](run), func(g *internetGateway) string { return g.id }),
		endpoints:    map[string][]*join.History[Endpoint]{},
		rules:        newLedger(domain.Everywhere[Listing[Permission]](run)),
		routes:       newLedger(domain.Everywhere[Listing[Route]](run)),
		attached:     newLedger(domain.Everywhere[Listing[Attached]](run)),
	}
	for _, h := range join.Sorted(domain.Everywhere[Endpoint](run), func(e *Endpoint) string { return e.ID }) {
		vpc := join.ValueOr(cmp.Or(h.After(), h.Before())).VPC
		t.endpoints[vpc] = append(t.endpoints[vpc], h)
	}
	for _, c := range clusters.All() {
		for _, state := range []*cluster.State{c.Own().Before(), c.Own().After()} {
			t.addOwnGroup(join.ValueOr(state).OwnGroup)
		}
	}
	t.enforceExclusiveLists(run)
	return t
}

// addOwnGroup gives the group that EKS makes the rules that it starts with, unless it was read.
func (t *topology) addOwnGroup(id string) {
	for direction, peer := range map[eks.Part]string{eks.Ingress: id, eks.Egress: "0.0.0.0/0"} {
		if id != "" && !t.rules.list(RulesOf(id, direction)).inSight {
			listing := &Listing[Permission]{Owner: RulesOf(id, direction), Whole: true, Items: []Permission{NewPermission(anyProtocol, 0, 0, peer)}}
			t.rules.record(join.Change[Listing[Permission]]{Resource: byEKS, Before: listing, After: listing})
			t.unread[id] = true
		}
	}
}

var byEKS = eks.Resource{Action: eks.None, Origin: eks.FromEKS}

func at[T any](h *join.History[T], when moment) *T { return h.On(when != before) }

// passage says whether traffic gets through, and by what or for lack of what.
type passage struct {
	openness
	// losses lists what carries it, or may, and is taken away by the apply.
	losses []loss
	lacks  lack
}

type openness int

const (
	closed openness = iota
	unknown
	open
)

func (o openness) state() eks.FlowState {
	return [...]eks.FlowState{eks.Closed, eks.UnknownFlow, eks.Open}[o]
}

type loss struct {
	eks.Resource
	peer string
	part eks.Part
}

type lack struct {
	part        eks.Part
	group, peer string
	services    []string
}

func lacking(part eks.Part) passage { return passage{lacks: lack{part: part}} }

// losing notes that a resource which a passage rests on is taken away, if one is.
func (p passage) losing(resource *eks.Resource, part eks.Part, peer string) passage {
	if resource != nil && p.openness != closed {
		p.losses = append(slices.Clone(p.losses), loss{*resource, peer, part})
	}
	return p
}

func removal[T any](h *join.History[T]) *eks.Resource {
	if change := h.Removal(); change != nil {
		return &change.Resource
	}
	return nil
}

// both is open only if each of the two is.
func both(a, b passage) passage {
	weaker := a
	if b.openness < a.openness {
		weaker = b
	}
	if weaker.openness != closed {
		weaker.losses = slices.Concat(a.losses, b.losses)
	}
	return weaker
}

// either is open if one of the two is.
func either(a, b passage) passage {
	if b.openness > a.openness {
		return b
	}
	if b.openness == a.openness && a.openness != closed {
		a.losses = slices.Concat(a.losses, b.losses)
	}
	return a
}

package network

import (
	"cmp"
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// pastCapturingEndpoints follows nodes to the interface endpoints that have private DNS. The name of such a service
// resolves to its endpoint in the whole VPC, so a way to the internet is of no help. The names of S3 may go either way.
func (v view) pastCapturingEndpoints(n *nodes, subnet string, w way, services []string) passage {
	result, vpc := passage{open: fact.Yes}, fact.ValueOr(at(v.subnets[subnet], v.when)).VPC
	if v.when == before || vpc == "" {
		return result
	}
	for _, h := range v.endpoints[vpc] {
		if e := h.After(); e.captures() && e.Service != "s3" && slices.Contains(services, e.Service) {
			result = both(result, v.intoEndpoint(n, subnet, w, h))
		}
	}
	return result
}

func (e *Endpoint) captures() bool { return e != nil && !e.IsGateway && e.PrivateDNS }

// intoEndpoint is open unless the apply makes the way worse, or brings new nodes to one that is shut.
func (v view) intoEndpoint(n *nodes, subnet string, w way, h *fact.History[Endpoint]) passage {
	endpoint, holder, hopeful := *h.After(), h.Holder(), v.crediting(true)
	is, was := hopeful.throughEndpoint(n, subnet, w, endpoint), passage{open: fact.Maybe}
	if h.Before().captures() {
		hopeful.when = before
		was = hopeful.throughEndpoint(n, subnet, w, *h.Before())
	}
	groups, _ := v.attached.at(endpoint.ID, after)
	strays, _ := v.attached.at("", after)
	switch isNoWorse := was.open <= is.open; {
	case endpoint.HasDefaultGroup && len(groups)+len(strays) == 0 && h.Addition() != nil:
		// As EC2 makes it, that group admits only its own members.
		is = passage{open: v.unseen(), lacks: lack{part: eks.Ingress}}
	case is.open == fact.Yes, isNoWorse && (v.staysPut || is.open == fact.Maybe):
		return passage{open: fact.Yes}
	case is.open == fact.Maybe:
		is = v.throughEndpoint(n, subnet, w, endpoint)
	}
	is.lacks.endpoint, is.lacks.services = cmp.Or(holder.Address, endpoint.ID), []string{endpoint.Service}
	switch {
	case is.lacks.cause != nil:
	case len(was.losses) > 0:
		is.lacks.cause = &was.losses[0].Resource
	case holder.Action != op.None:
		is.lacks.cause = &holder
	}
	return is
}

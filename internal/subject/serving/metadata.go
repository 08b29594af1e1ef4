package serving

import (
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// metadata says whether a Deployment reaches the instance metadata service, if it has anything to ask there.
func (s *site) metadata(h *fact.History[install], borrowers []eks.NodeRoleUser) eks.Provision {
	before, after := h.Before(), h.After()
	c := after.component()
	p := provision(eks.MetadataProvision, c, h.Holder())
	if s.isNew() {
		before = nil
	}
	if !s.isNew() {
		p.Doubt = otherNodes
	}
	borrows := slices.ContainsFunc(borrowers, func(user eks.NodeRoleUser) bool {
		return user.Plan == p.User.Plan && user.Address == p.User.Address
	})
	switch {
	case after.onHostNetwork != fact.No:
		return p
	case c.Metadata != nil && after.isSupplied == fact.No:
		p.To, p.Vital = c.Metadata.To, c.Metadata.Vital
		p.What, _, _ = strings.Cut(string(c.Metadata.Supplied[0]), "=")
	case borrows && before == nil: // one that was there already is among the cluster's NodeRoleUsers
		p.To, p.Doubt = "get credentials, as it has no role of its own", "something out of sight may give it a role"
	default:
		return p
	}
	if before != nil {
		reaches, _ := s.reachesMetadata(s.before, before)
		p.Before = stateOf(max(reaches, before.isSupplied, before.onHostNetwork))
	}
	reaches, closed := s.reachesMetadata(s.after, after)
	p.After, p.Shortfalls, p.Successor = stateOf(reaches), firstFew(closed), len(closed) == 0
	if p.Before == eks.Met && p.After == eks.Unmet && s.isInSight() {
		p.Doubt = "" // it is seen to run on these nodes
	}
	return p
}

// reachesMetadata is Maybe where that depends on which place the pods get. It also lists those where they do not.
func (s *site) reachesMetadata(g ground, i *install) (answer fact.Answer, closed []eks.Shortfall) {
	best, worst, isOnFargate := fact.No, fact.Yes, false
	for _, spot := range g.spots(i.pod) {
		if spot.takes == fact.No {
			continue
		}
		best, worst = max(best, spot.metadata), min(worst, spot.metadata)
		if spot.takes == fact.Yes && spot.metadata == fact.No {
			cause := eks.HopLimited
			if spot.Cause == eks.Unselected {
				cause, isOnFargate = eks.Serverless, true
			}
			closed = append(closed, eks.Shortfall{Resource: spot.Resource, Cause: cause})
		}
	}
	switch {
	case isOnFargate, len(closed) > 0 && best == fact.No && !g.hasUnseen:
		return fact.No, closed
	case best == fact.Yes && worst == fact.Yes:
		return fact.Yes, nil
	}
	return fact.Maybe, closed
}

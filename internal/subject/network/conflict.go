package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func (s site) conflictsOn(group string, timelines fact.Timelines) []eks.RuleConflict {
	var conflicts []eks.RuleConflict
	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		rules := s.rules.list(RulesOf(group, direction))
		for _, e := range rules.entries {
			kind, resource, other := conflictOf(e, rules, timelines)
			isPresumed := kind == "" && s.mayRepeatOwnRule(group, direction, e)
			if isPresumed {
				kind, resource, other = eks.Duplicate, e.adders[0].Resource, byEKS
			}
			if kind != "" && e.item.Peer != "" {
				conflicts = append(conflicts, eks.RuleConflict{
					Kind: kind, Resource: resource, Other: other, Direction: direction,
					Protocol: e.item.Protocol, FromPort: e.item.From, ToPort: e.item.To, Peer: s.shown(e.item.Peer),
					Exclusive: e.isUnlisted && (kind == eks.Erased || kind == eks.Mixed), Presumed: isPresumed,
				})
			}
		}
	}
	return conflicts
}

// mayRepeatOwnRule knows the outbound rules that only some clusters' own group has: to itself, for EFA, and to all of
// IPv6. No flow may rest on them.
func (s site) mayRepeatOwnRule(group string, direction eks.Part, e *entry[Permission]) bool {
	isNew := len(e.adders) > 0 && len(e.holders) == 0
	isAllOut := direction == eks.Egress && e.item.Protocol == anyProtocol
	return isNew && isAllOut && s.unread[group] && (e.item.Peer == group || s.is.IPv6 && e.item.Peer == "::/0")
}

func conflictOf(
	e *entry[Permission], rules *list[Permission], timelines fact.Timelines,
) (kind eks.ConflictKind, resource, other eks.Resource) {
	isStandalone := func(c claim) bool { return !c.whole }
	holder := claim{Resource: byEKS}
	if len(e.holders) > 0 {
		holder = e.holders[max(0, slices.IndexFunc(e.holders, isStandalone))]
	}
	switch revoker := e.revoker(); {
	case len(e.adders) > 1:
		return eks.Duplicate, e.adders[len(e.adders)-1].Resource, e.adders[0].Resource
	case len(e.adders) == 0:
		isOverruled := revoker != nil && (revoker.Action == op.Update || e.isUnlisted && !revoker.Action.Removes())
		isErased := isOverruled && !slices.ContainsFunc(e.revokers, isStandalone) && !holder.whole
		if isErased && !rules.partial && rules.byItem[Permission{e.item.Protocol, e.item.From, e.item.To, ""}] == nil {
			return eks.Erased, *revoker, holder.Resource
		}
	case revoker == nil && len(e.holders) > 0:
		return eks.Duplicate, e.adders[0].Resource, holder.Resource
	case revoker != nil && !e.isUnlisted && !e.adders[0].whole && slices.ContainsFunc(e.revokers, isStandalone):
		timing := timelines.Handover(e.adders[0].Resource, *revoker)
		return map[eks.Timing]eks.ConflictKind{
			eks.Earlier: eks.Duplicate, eks.Racing: eks.RuleRace, eks.Unclear: eks.RuleRace,
		}[timing], e.adders[0].Resource, *revoker
	case e.isUnlisted:
		return eks.Mixed, e.adders[0].Resource, *rules.exclusive
	case rules.inline != nil && !e.adders[0].whole:
		return eks.Mixed, e.adders[0].Resource, *rules.inline
	}
	return "", resource, other
}

package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/join"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/resolve"
)

// handover is a permission that one standalone rule gives up, and another takes.
type handover struct{ plan, from, to string }

// order says when the new rule of a handover is made, relative to the old one's destruction.
type order struct {
	handover
	timing eks.Timing
}

func readRuleOrder(rd *domain.Reader, rules []join.Change[Listing[Permission]]) {
	if !slices.ContainsFunc(rules, func(rule join.Change[Listing[Permission]]) bool { return rule.Action.Removes() }) {
		return
	}
	resources := map[string]*planparse.Resource{}
	for _, r := range rd.Managed(ruleTypes...) {
		resources[r.Address] = r
	}
	for _, list := range newLedger(rules).lists {
		for _, e := range list.entries {
			if len(e.adders) > 0 && len(e.revokers) > 0 && e.revokers[0].Action.Removes() {
				from, to := e.revokers[0].Address, e.adders[0].Address
				domain.Add(rd.Found, order{handover{rd.Path(), from, to}, rd.Timing(resolve.Making(resources[to]), resolve.Destroying(resources[from]))})
			}
		}
	}
}

func ordersOf(run *domain.Run) map[handover]eks.Timing {
	orders := map[handover]eks.Timing{}
	for _, inv := range run.Inventories {
		for _, o := range domain.All[order](inv) {
			orders[o.handover] = o.timing
		}
	}
	return orders
}

func (s site) conflictsOn(group string, orders map[handover]eks.Timing) []eks.RuleConflict {
	var conflicts []eks.RuleConflict
	for _, direction := range []eks.Part{eks.Ingress, eks.Egress} {
		rules := s.rules.list(RulesOf(group, direction))
		for _, e := range rules.entries {
			kind, resource, other := conflictOf(e, rules, orders)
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

func conflictOf(e *entry[Permission], rules *list[Permission], orders map[handover]eks.Timing) (kind eks.ConflictKind, resource, other eks.Resource) {
	isStandalone := func(c claim) bool { return !c.whole }
	holder := claim{Resource: byEKS}
	if len(e.holders) > 0 {
		holder = e.holders[max(0, slices.IndexFunc(e.holders, isStandalone))]
	}
	switch revoker := e.revoker(); {
	case len(e.adders) > 1:
		return eks.Duplicate, e.adders[len(e.adders)-1].Resource, e.adders[0].Resource
	case len(e.adders) == 0:
		isOverruled := revoker != nil && (revoker.Action == eks.Update || e.isUnlisted && !revoker.Action.Removes())
		isErased := isOverruled && !slices.ContainsFunc(e.revokers, isStandalone) && !holder.whole
		if isErased && !rules.partial && rules.byItem[Permission{e.item.Protocol, e.item.From, e.item.To, ""}] == nil {
			return eks.Erased, *revoker, holder.Resource
		}
	case revoker == nil && len(e.holders) > 0:
		return eks.Duplicate, e.adders[0].Resource, holder.Resource
	case revoker != nil && !e.isUnlisted && !e.adders[0].whole && slices.ContainsFunc(e.revokers, isStandalone):
		timing := orders[handover{revoker.Plan, revoker.Address, e.adders[0].Address}]
		return map[eks.Timing]eks.ConflictKind{eks.Earlier: eks.Duplicate, eks.Racing: eks.RuleRace, eks.Unclear: eks.RuleRace}[timing], e.adders[0].Resource, *revoker
	case e.isUnlisted:
		return eks.Mixed, e.adders[0].Resource, *rules.exclusive
	case rules.inline != nil && !e.adders[0].whole:
		return eks.Mixed, e.adders[0].Resource, *rules.inline
	}
	return "", resource, other
}

// groupClash is a new security group that may meet the old one of its name.
type groupClash struct {
	eks.NameClash
	id string
}

func readNameClashes(rd *domain.Reader) {
	named := cluster.Named{Kind: "security group", NameArgument: "name", Name: func(s domain.Side) (string, string) { return s.Text("vpc_id"), s.Text("name") }}
	for _, clash := range named.Clashes(rd, rd.Managed("aws_security_group")) {
		domain.Add(rd.Found, groupClash{clash.NameClash, clash.Holder.Text("id")})
	}
}

func clashesOf(run *domain.Run) map[string][]eks.NameClash {
	clashes := map[string][]eks.NameClash{}
	for _, inv := range run.Inventories {
		for _, clash := range domain.All[groupClash](inv) {
			clashes[clash.id] = append(clashes[clash.id], clash.NameClash)
		}
	}
	return clashes
}

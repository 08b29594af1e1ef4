package network

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

// unseen is what a view makes of a way that it cannot follow.
func (v view) unseen() fact.Answer {
	if v.sceptical {
		return fact.No
	}
	return fact.Maybe
}

// settle applies that to an answer.
func (v view) settle(answer fact.Answer) fact.Answer {
	if answer == fact.Maybe {
		return v.unseen()
	}
	return answer
}

// crediting gives the benefit of the doubt to a part that the apply changes. One that it adds is likely the successor
// of what it takes away.
func (v view) crediting(isChanged bool) view {
	v.sceptical = v.sceptical && !isChanged
	return v
}

// doubting follows a flow that is unknown after the apply a second time, as if nothing out of sight served it unless
// the plan supplies that. It is in doubt if the apply would then close it.
func (s site) doubting(follow func(site) eks.Flow) eks.Flow {
	flow := follow(s)
	if flow.After != eks.UnknownFlow || flow.Before == eks.NoFlow {
		return flow
	}
	s.sceptical = true
	lost := follow(s)
	// A default route shows what it is for, even where it leads out of sight. A rule of unknown reach does not.
	losesWayOut := flow.Kind == eks.NodesToAWS && lost.Carried && lost.Lacks.Part != eks.Egress
	if lost.After != eks.Closed || flow.Before != eks.Open && !losesWayOut && !lost.Blocks {
		return flow
	}
	lost.Before, lost.After, lost.InDoubt = flow.Before, flow.After, true
	return lost
}

// isRewired reports whether the control plane, or nodes that stay, get another security group or subnet.
func (s site) isRewired() bool {
	differs := func(was, is party) bool { return gains(was.groups, is.groups) || gains(was.subnets, is.subnets) }
	return differs(controlPlane(&s.was), controlPlane(&s.is)) || slices.ContainsFunc(s.pools, func(p *pool) bool {
		return p.was != nil && differs(p.was.party, p.is.party)
	})
}

func gains(was, is fact.IDs) bool {
	return is.Partial && !was.Partial ||
		slices.ContainsFunc(is.List, func(id string) bool { return !slices.Contains(was.List, id) })
}

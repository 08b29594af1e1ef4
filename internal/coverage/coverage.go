// Package coverage says of every change whether it was judged, is unrelated to any cluster, or was not judged. It works
// that out from what the subjects really read, so that "passed" never hides "did not look".
package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/uses"
	"github.com/eksgate/eksgate/internal/tf/op"
)

// Sight says what the run looked at, and knowingly did not, besides its plans and states.
type Sight struct {
	// Searched is true when the account was asked for the clusters that the changes touch. Beyond lists the addresses
	// of those changes from which no read leads to a cluster.
	Searched bool
	Beyond   []string
	Gaps     []Gap
}

// Gap is something that was knowingly not looked at, such as a part of the account or a Terragrunt unit.
type Gap struct {
	// What is a sentence that names it, and says how to bring it into sight.
	What string
	// Dependents lists the addresses of the changes that cannot be judged without it.
	Dependents []string
}

// Of sorts the changes of a run. The unsettled ones are those that a subject has read, and could not follow to the end.
func Of(run fact.Run, clusters *cluster.Index, graph *uses.Graph, sight Sight, unsettled []eks.NotJudged) eks.Coverage {
	var coverage eks.Coverage
	lacking := map[string]string{}
	for _, gap := range sight.Gaps {
		coverage.Unseen = append(coverage.Unseen, gap.What)
		for _, address := range gap.Dependents {
			lacking[address] = cmp.Or(lacking[address], gap.What)
		}
	}
	open := map[[2]string]string{}
	for _, change := range slices.Backward(unsettled) {
		open[[2]string{change.Plan, change.Address}] = change.Reason
	}
	view := view{graph: graph, isSearched: sight.Searched, isBeyond: map[string]bool{}}
	view.managed = placesOf(homesOf(clusters))
	for _, address := range sight.Beyond {
		view.isBeyond[address] = true
	}
	for _, inv := range run {
		for _, c := range fact.All[change](inv) {
			resource := eks.Resource{Plan: inv.Plan.Path, Address: c.address}
			isUsed := graph.ClusterOf(resource) != nil
			coverage.Changes++
			doubt := open[[2]string{inv.Plan.Path, c.address}]
			switch reason := cmp.Or(lacking[c.address], view.whyNotJudged(c, resource, isUsed), doubt); {
			case reason != "":
				coverage.NotJudged = append(coverage.NotJudged, eks.NotJudged{
					Plan: inv.Plan.Path, Address: c.address, Action: c.action, Reason: reason,
				})
			case isUsed:
				coverage.Judged++
			default:
				coverage.Unrelated++
			}
		}
	}
	coverage.Unseen = slices.Compact(slices.Sorted(slices.Values(coverage.Unseen)))
	return coverage
}

// view is what a run can tell about the users of an object.
type view struct {
	graph      *uses.Graph
	managed    places
	isSearched bool
	isBeyond   map[string]bool
}

func (v view) whyNotJudged(c change, resource eks.Resource, isUsed bool) string {
	mayHaveUnseenUser := !isUsed && c.narrows != nil && (!v.isSearched || v.isBeyond[c.address])
	switch {
	case c.action == op.Unrecognized:
		return "eksgate does not know this action. Upgrade eksgate, or review the change yourself"
	case mayHaveUnseenUser && v.isSearched && (!v.managed.cover(*c.narrows) || v.graph.IsMeantForEKS(resource)):
		return "the account does not show whether a cluster uses it. Give the state that would with --state"
	case mayHaveUnseenUser && !v.managed.cover(*c.narrows):
		return "no cluster is in sight. Give its state with --state, or add --live"
	case mayHaveUnseenUser && v.graph.IsMeantForEKS(resource):
		return "it is made for EKS, and what uses it is not in sight. Give that state with --state, or add --live"
	case !isUsed || len(c.unread) == 0:
		return ""
	case c.unread[0] == wholeResource:
		return "eksgate does not read " + c.resourceType + ", and this one is tied to a cluster. Review it yourself"
	}
	return "eksgate does not read " + strings.Join(c.unread, ", ") + " of " + c.resourceType + ". Review that yourself"
}

// homesOf lists where the clusters are that a plan or state manages, or that were read live. A data source shows too
// little of what its cluster uses.
func homesOf(clusters *cluster.Index) (homes []reading.Place) {
	for _, c := range clusters.All() {
		if c.Home != nil || c.History.Find(fact.IsLive) != nil {
			homes = append(homes, reading.Place{Account: c.Core.Account, Region: c.Core.Region})
		}
	}
	return homes
}

// places is a set of accounts and regions.
type places map[reading.Place]bool

func placesOf(list []reading.Place) places {
	set := places{}
	for _, at := range list {
		set[reading.Place{Account: at.Account, Region: at.Region}] = true
	}
	return set
}

func (seen places) cover(at reading.Place) bool {
	if seen[reading.Place{Account: at.Account, Region: at.Region}] {
		return true
	}
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	for other := range seen {
		if agree(at.Account, other.Account) && agree(at.Region, other.Region) {
			return true
		}
	}
	return false
}

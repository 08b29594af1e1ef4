package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/compute"
	"github.com/eksgate/eksgate/internal/subject/impact/estimate"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Effects holds what a run does to every cluster.
type Effects struct {
	rows, followers map[*cluster.Joined][]Row
	laggards        map[*cluster.Joined][]eks.Laggard
	budgets         cluster.Members[Budget]
	free            map[string]int
	plans           map[string]*fact.Inventory
	// planned holds the time of each plan's apply, as far as it was asked for, going by the sizes in that plan.
	planned map[string]estimate.Minutes
}

// Join sorts the effects of a run by cluster.
func Join(run fact.Run, clusters *cluster.Index) *Effects {
	e := &Effects{
		rows: map[*cluster.Joined][]Row{}, followers: map[*cluster.Joined][]Row{},
		laggards: map[*cluster.Joined][]eks.Laggard{}, budgets: cluster.MembersOf[Budget](run, clusters),
		free: map[string]int{}, plans: map[string]*fact.Inventory{}, planned: map[string]estimate.Minutes{},
	}
	for _, inv := range run {
		from := eks.Resource{Plan: inv.Plan.Path, Origin: inv.Origin}
		e.plans[from.Plan] = inv
		for _, row := range fact.All[Row](inv) {
			file(e.rows, clusters.Find(row.In, from), row)
		}
		for _, class := range fact.All[follower](inv) {
			file(e.followers, clusters.Find(class.In, from), class.Row)
		}
		for _, group := range fact.All[laggard](inv) {
			file(e.laggards, clusters.Find(group.in, from), group.Laggard)
		}
		for _, room := range fact.All[Room](inv) {
			e.free[room.Subnet] = room.Free
		}
	}
	return e
}

// Of describes what the apply does to one cluster.
func (e *Effects) Of(c *cluster.Joined, nodes compute.Nodes) eks.Disruption {
	if !c.Core.Before.Exists {
		return eks.Disruption{}
	}
	d := eks.Disruption{Laggards: e.laggards[c]}
	groups := map[string]int{}
	for i, group := range nodes.NodeGroups {
		groups[group.Name], d.Nodes = i, d.Nodes+max(group.Before.Desired, 0)
	}
	for _, row := range append(slices.Clip(e.rows[c]), e.drifting(c)...) {
		row.Cluster, row.ClusterARN = c.Core.Name, c.Core.ARN
		if i, isListed := groups[row.fullName]; isListed &&
			(row.Kind == eks.OnNodeGroup || row.Kind == eks.OnOwnGroup) {
			row.settle(nodes.NodeGroups[i])
			row.Cramped = e.cramped(row, fact.ValueOr(nodes.Groups[i].After()).Subnets)
		} else if row.Effect == eks.Upgrades {
			row.Cramped = e.cramped(row, fact.ValueOr(c.History.After()).Subnets)
		}
		d.Impact = append(d.Impact, row.Impact)
	}
	slices.SortStableFunc(d.Impact, func(a, b eks.Impact) int {
		return cmp.Or(b.Nodes-a.Nodes, slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Address, b.Address))
	})
	if len(d.Impact) > 0 {
		d.StrictBudgets = e.strictBudgets(c)
	}
	minutes := e.applyTime(d.Impact)
	d.Minutes = minutes[:]
	return d
}

// kinds is in the order of the table, after the groups that have nodes.
var kinds = []eks.ImpactKind{
	eks.OnControlPlane, eks.OnNodeGroup, eks.OnOwnGroup, eks.OnAutoModePool, eks.OnKarpenter, eks.OnFargateProfile,
	eks.OnAddon,
}

// drifting has a row for each node class whose image follows an upgrade of the control plane.
func (e *Effects) drifting(c *cluster.Joined) (rows []Row) {
	i := slices.IndexFunc(e.rows[c], func(row Row) bool { return row.Effect == eks.Upgrades })
	if i < 0 {
		return nil
	}
	for _, row := range e.followers[c] {
		upgrade := e.rows[c][i]
		row.Plan, row.Cause = upgrade.Plan, upgrade.Cause
		row.CauseAddress, row.CauseAttribute = upgrade.CauseAddress, upgrade.CauseAttribute
		rows = append(rows, row)
	}
	return rows
}

// settle counts a group's nodes, which the account knows better than a plan.
func (row *Row) settle(group eks.NodeGroup) {
	row.Nodes = cmp.Or(row.Nodes, max(group.Before.Desired, 0))
	switch {
	case row.Effect == eks.Rolls:
		row.AtOnce = row.pace.AtOnce(row.Nodes)
		minutes := estimate.Roll(row.Nodes, row.AtOnce)
		row.Minutes = minutes[:]
	case row.Effect == eks.Deletes && group.Action == op.Replace:
		row.Effect, row.Cause = eks.Replaces, "its address in Terraform changed"
	}
}

// What EKS needs of a subnet. A node takes addresses for its pods in advance, which for a large instance is about 10.
const (
	addressesForUpgrade = 5
	addressesForNode    = 10
)

// cramped lists the subnets that have no room for what a row adds for a while.
func (e *Effects) cramped(row Row, subnets fact.IDs) (cramped []eks.CrampedSubnet) {
	needed := addressesForUpgrade
	if row.Effect != eks.Upgrades {
		if row.Effect != eks.Rolls || !row.Awaited || row.Nodes == 0 || len(subnets.List) == 0 {
			return nil
		}
		needed = addressesForNode * max(2, row.AtOnce/len(subnets.List))
	}
	for _, id := range subnets.List {
		if free, wasRead := e.free[id]; wasRead && free < needed {
			cramped = append(cramped, eks.CrampedSubnet{Subnet: id, Free: free, Needed: needed})
		}
	}
	return cramped
}

// strictBudgets lists those that allow no eviction when the nodes are drained, in whichever order the apply runs.
func (e *Effects) strictBudgets(c *cluster.Joined) (strict []eks.StrictBudget) {
	for _, h := range fact.Sorted(e.budgets[c], func(b *Budget) string { return b.Name }) {
		budget, holder := h.After(), h.Holder()
		if live := h.Find(fact.IsLive); live != nil && !h.IsChanged() {
			budget = live.After
		}
		if budget != nil && budget.Strictness != "" {
			strict = append(strict, eks.StrictBudget{Name: budget.Name, Resource: holder, Reason: budget.Strictness})
		}
	}
	return strict
}

// applyTime is the longest path through the plans that have a row. They may be applied side by side, or in turn.
func (e *Effects) applyTime(rows []eks.Impact) (total estimate.Minutes) {
	resized := map[string]estimate.Durations{}
	for _, row := range rows {
		if resized[row.Plan] == nil {
			resized[row.Plan] = estimate.Durations{}
		}
		making := timeline.Making(row.Address)
		if row.Effect == eks.Rolls && row.Awaited && e.durations(row.Plan)[making] != estimate.Minutes(row.Minutes) {
			resized[row.Plan][making] = estimate.Minutes(row.Minutes)
		}
	}
	for plan, rolls := range resized {
		minutes := e.timeOf(plan, rolls)
		total = estimate.Minutes{max(total[0], minutes[0]), total[1] + minutes[1]}
	}
	return total
}

func (e *Effects) durations(plan string) estimate.Durations {
	for _, durations := range fact.All[estimate.Durations](e.plans[plan]) {
		return durations
	}
	return nil
}

func (e *Effects) timeOf(plan string, resized estimate.Durations) estimate.Minutes {
	if minutes, isKnown := e.planned[plan]; isKnown && len(resized) == 0 {
		return minutes
	}
	durations := estimate.Durations{}
	maps.Copy(durations, e.durations(plan))
	maps.Copy(durations, resized)
	_, minutes := durations.Ends(e.plans[plan].Timeline)
	if len(resized) == 0 {
		e.planned[plan] = minutes
	}
	return minutes
}

func file[T any](lists map[*cluster.Joined][]T, c *cluster.Joined, item T) {
	lists[c] = append(lists[c], item)
}

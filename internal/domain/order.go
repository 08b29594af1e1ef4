package domain

import (
	"cmp"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// OrderOf says when a resource is made, relative to the new node groups and Fargate profiles of its plan.
func (rd *Reader) OrderOf(subject *planparse.Resource) eks.Order {
	return rd.OrderAmong(subject, rd.Renewed("aws_eks_node_group", "aws_eks_fargate_profile"))
}

// OrderAmong says when a resource is made, relative to others. Those in another instance of its module are left out:
// they are copies, that belong with another copy of it.
func (rd *Reader) OrderAmong(subject *planparse.Resource, others []*planparse.Resource) eks.Order {
	order := eks.Order{Exact: true}
	for _, other := range others {
		if rd.Resolver.AreSiblings(subject, other) {
			continue
		}
		switch rd.Timing(timeline.Making(subject.Address), timeline.Making(other.Address)) {
		case eks.Later:
			order.After = append(order.After, other.Address)
		case eks.Earlier:
			order.Before = append(order.Before, other.Address)
		case eks.Unclear:
			order.Exact = false
		}
	}
	return order
}

// Timing says when one operation of the plan happens, relative to another.
func (rd *Reader) Timing(a, b timeline.Operation) eks.Timing {
	return eks.Timing(rd.Found.Timeline.LikelyOrder(a, b))
}

// Handover says when one resource is made, relative to the destruction of another. There is no timing unless one plan
// does both.
func (all Timelines) Handover(made, destroyed eks.Resource) eks.Timing {
	if made.Plan != destroyed.Plan || !destroyed.Action.Removes() {
		return eks.NoTiming
	}
	order := all[made.Plan].LikelyOrder(timeline.Making(made.Address), timeline.Destroying(destroyed.Address))
	return eks.Timing(order)
}

// Timelines holds the order of each plan's apply, by the plan's path.
type Timelines map[string]*timeline.Timeline

// Timelines returns those of the run's plans.
func (run Run) Timelines() Timelines {
	all := Timelines{}
	for _, inv := range run {
		all[inv.Plan.Path] = inv.Timeline
	}
	return all
}

// applySteps puts a timeline into the model's terms.
func applySteps(order *timeline.Timeline) []eks.ApplyStep {
	var steps []eks.ApplyStep
	for _, step := range order.Steps() {
		operation := cmp.Or(eks.Operation(step.Kind), eks.Wait)
		steps = append(steps, eks.ApplyStep{Address: step.Address, Operation: operation, WaitsFor: step.WaitsFor})
	}
	return steps
}

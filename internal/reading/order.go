package reading

import (
	"cmp"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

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

// applySteps puts a timeline into the model's terms.
func applySteps(order *timeline.Timeline) []eks.ApplyStep {
	var steps []eks.ApplyStep
	for _, step := range order.Steps() {
		operation := cmp.Or(eks.Operation(step.Kind), eks.Wait)
		steps = append(steps, eks.ApplyStep{Address: step.Address, Operation: operation, WaitsFor: step.WaitsFor})
	}
	return steps
}

package fact

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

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

// Handover says when one resource is made, relative to the destruction of another. There is no timing unless one plan
// does both.
func (all Timelines) Handover(made, destroyed eks.Resource) eks.Timing {
	if made.Plan != destroyed.Plan || !destroyed.Action.Removes() {
		return eks.NoTiming
	}
	order := all[made.Plan].LikelyOrder(timeline.Making(made.Address), timeline.Destroying(destroyed.Address))
	return eks.Timing(order)
}

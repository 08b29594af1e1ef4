package gate

import (
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/planparse"
)

func heldBy(read *planparse.Plan) fact.Held {
	held := fact.Held{Serial: read.Serial}
	for _, r := range read.Resources {
		if r.Identity.Digest != 0 && !r.Deposed {
			held.Objects = append(held.Objects, fact.HeldObject{
				Address: r.Address, MovedFrom: r.MovedFrom, Identity: r.Identity.Digest, Unique: r.Identity.Unique,
				LookedUp: r.IsData(), Imported: r.Imported,
			})
		}
	}
	return held
}

// currentStates returns what the states add to the run's plans.
func (r *run) currentStates(states []*input.Unit) []*fact.Inventory {
	return fact.Current(rootsOf(r.units), rootsOf(states))
}

func rootsOf(units []*input.Unit) []fact.Root {
	var roots []fact.Root
	for _, u := range units {
		if kept, ok := u.Plan.(*plan); ok {
			roots = append(roots, fact.Root{Inventory: kept.Inventory, Held: kept.held})
		}
	}
	return roots
}

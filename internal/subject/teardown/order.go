package teardown

import (
	"slices"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// timing says when one resource is destroyed, relative to another. There is none unless one plan destroys both.
func (r *Removals) timing(dependent, prerequisite eks.Resource) eks.Timing {
	if dependent.Plan != prerequisite.Plan || dependent.Address == prerequisite.Address ||
		!r.destroys[locate(dependent)] || !r.destroys[locate(prerequisite)] {
		return eks.NoTiming
	}
	return eks.Timing(r.order[dependent.Plan].LikelyOrder(
		timeline.Destroying(dependent.Address), timeline.Destroying(prerequisite.Address)))
}

// byRisk ranks the timings of a dependent. Those before Unclear are safe, or not one plan's to decide.
var byRisk = []eks.Timing{eks.NoTiming, eks.Earlier, eks.Unclear, eks.Racing, eks.Later}

func risk(timing eks.Timing) int { return slices.Index(byRisk, timing) }

func isAtRisk(timing eks.Timing) bool { return risk(timing) >= risk(eks.Unclear) }

// need holds what dependents cannot be deleted without: one resource of each list, at least.
type need [][]eks.Resource

func anyOf(resources []eks.Resource) need { return need{resources} }

func allOf(resources []eks.Resource) (all need) {
	for _, resource := range resources {
		all = append(all, []eks.Resource{resource})
	}
	return all
}

// check completes a prerequisite with the dependents that may outlast it. It returns none if there are none.
func (r *Removals) check(p eks.Prerequisite, needed need, dependents []eks.Dependent) []eks.Prerequisite {
	isEarly := make([]bool, len(needed))
	for _, dependent := range dependents {
		dependent.Timing = eks.Earlier
		for i, alternatives := range needed {
			if timing := r.bestTiming(dependent.Resource, alternatives); isAtRisk(timing) {
				isEarly[i], dependent.Timing = true, byRisk[max(risk(timing), risk(dependent.Timing))]
			}
		}
		if isAtRisk(dependent.Timing) {
			p.Dependents = append(p.Dependents, dependent)
		}
	}
	for i, alternatives := range needed {
		if isEarly[i] {
			p.Resources = append(p.Resources, alternatives...)
		}
	}
	if len(p.Dependents) == 0 {
		return nil
	}
	slices.SortFunc(p.Resources, byAddress)
	return []eks.Prerequisite{p}
}

func (r *Removals) bestTiming(dependent eks.Resource, alternatives []eks.Resource) eks.Timing {
	best := eks.NoTiming
	for i, alternative := range alternatives {
		if timing := r.timing(dependent, alternative); i == 0 || risk(timing) < risk(best) {
			best = timing
		}
		if !isAtRisk(best) {
			break
		}
	}
	return best
}

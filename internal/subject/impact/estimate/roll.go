package estimate

import "github.com/eksgate/eksgate/internal/reading"

// RollsNodes reports whether the update of a managed group replaces its nodes, as any new image or template does.
func RollsNodes(group reading.Side) bool {
	return group.Updates("version") || group.Updates("release_version") || group.Updates("launch_template", "version")
}

// Pace says how many nodes of a group are replaced at once: a count, or else a share of them.
type Pace struct{ Count, Percent int }

// PaceOf reads that of a managed group. The provider changes the version first, so a new pace comes too late.
func PaceOf(group reading.Side) Pace {
	config := group.Before.Get("update_config")
	count, _ := config.Get("max_unavailable").Int()
	percent, _ := config.Get("max_unavailable_percentage").Int()
	return Pace{count, percent}
}

// mostAtOnce is the quota of EKS.
const mostAtOnce = 100

// AtOnce rounds a share up.
func (p Pace) AtOnce(nodes int) int {
	return max(1, min(nodes, mostAtOnce, max(p.Count, (nodes*p.Percent+99)/100)))
}

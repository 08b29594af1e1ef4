// Package impact says what an apply restarts, replaces or removes on a cluster that is there before it, how long that
// takes, and what could keep a roll of nodes from ending.
package impact

import (
	"cmp"
	"strings"
	"time"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/impact/estimate"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Reading says what a plan tells of disruption. Other subjects name the rest of the types.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{"aws_eks_addon_version": "", "aws_ssm_parameter": "", "aws_ami": ""},
	Read: func(rd *reading.Reader) {
		readClusters(rd)
		readManagedGroups(rd)
		readOwnGroups(rd)
		readProfiles(rd)
		readAddons(rd)
		readKarpenter(rd)
		readBudgets(rd)
		if durations := estimate.Of(rd); len(durations) > 0 {
			fact.Add(rd.Found, durations)
		}
	},
}

// Row is one effect of a plan, before the sizes of the groups are settled.
type Row struct {
	eks.Impact
	In fact.ClusterRef
	// fullName is the name in AWS, of which the impact leaves out the part that the provider made up.
	fullName string
	pace     estimate.Pace
}

// newRow describes what a change does to its own resource, with the time of its operations.
func newRow(s reading.Side, in fact.ClusterRef, kind eks.ImpactKind, name string, effect eks.Effect, why cause) Row {
	durations := estimate.Of(s.Reader)
	making, destroying := durations[timeline.Making(s.Address)], durations[timeline.Destroying(s.Address)]
	return Row{In: in, fullName: name, Impact: eks.Impact{
		Plan: s.Reader.Path(), Address: s.Address, Kind: kind, Name: shortName(s, name), Effect: effect,
		Awaited: true, Minutes: []int{making[0] + destroying[0], making[1] + destroying[1]},
		Cause: why.text, CauseAddress: why.address, CauseAttribute: why.attribute,
	}}
}

// shortName is a name as the code has it, which may be only its prefix.
func shortName(s reading.Side, name string) string {
	prefix := cmp.Or(s.Text("node_group_name_prefix"), s.Text("name_prefix"))
	if short := strings.TrimRight(prefix, "-_"); short != "" && !s.Before.Secret() {
		return short
	}
	return name
}

// removal describes a resource that is deleted or replaced.
func removal(s reading.Side, in fact.ClusterRef, kind eks.ImpactKind, name string) Row {
	effect := eks.Deletes
	if s.Action == op.Replace {
		effect = eks.Replaces
	}
	return newRow(s, in, kind, name, effect, whyRemoved(s))
}

// existing yields the side before the apply of each resource of some types that is there today, and changes.
func existing(rd *reading.Reader, types ...string) (sides []reading.Side) {
	for _, r := range rd.Managed(types...) {
		if isChanged(r) {
			sides = append(sides, rd.Before(r))
		}
	}
	return sides
}

func isChanged(r *planparse.Resource) bool { return r.Action == op.Update || r.Action.Removes() }

// updateTimeout is how many minutes Terraform waits for an update, which is the provider's default unless it is set.
func updateTimeout(s reading.Side, byDefault int) int {
	if limit, err := time.ParseDuration(s.Reader.After(s.Resource).Value("timeouts", "update").Text()); err == nil {
		return int(limit.Minutes())
	}
	return byDefault
}

// Package estimate says how long the operations of an apply take. docs/impact.md gives the basis of each figure.
package estimate

import (
	"math"
	"slices"
	"time"

	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/tf/op"
	"github.com/eksgate/eksgate/internal/tf/timeline"
)

// Minutes is a range: the low estimate, and the high one.
type Minutes [2]int

func (m Minutes) plus(other Minutes) Minutes { return Minutes{m[0] + other[0], m[1] + other[1]} }

// Max is the range of whichever of two things ends last.
func (m Minutes) Max(other Minutes) Minutes { return Minutes{max(m[0], other[0]), max(m[1], other[1])} }

// pace is how long each operation on a type takes. An update takes no time unless it changes one of the attributes.
type pace struct {
	create, destroy, update Minutes
	attributes              []string
}

func database(attributes ...string) pace {
	return pace{Minutes{5, 30}, Minutes{3, 15}, Minutes{10, 40}, attributes}
}

var paces = map[string]pace{
	"aws_eks_cluster": {Minutes{7, 16}, Minutes{1, 10}, Minutes{8, 25}, []string{
		"version", "vpc_config", "encryption_config", "compute_config", "remote_network_config",
	}},
	"aws_eks_node_group":               {create: Minutes{2, 10}, destroy: Minutes{4, 10}},
	"aws_autoscaling_group":            {create: Minutes{1, 5}, destroy: Minutes{2, 10}},
	"aws_eks_fargate_profile":          {create: Minutes{2, 5}, destroy: Minutes{2, 10}},
	"aws_eks_identity_provider_config": {create: Minutes{10, 40}, destroy: Minutes{10, 40}},
	"aws_eks_addon": {Minutes{1, 3}, Minutes{0, 1}, Minutes{1, 3}, []string{
		"addon_version", "configuration_values", "service_account_role_arn", "pod_identity_association",
	}},
	"aws_nat_gateway": {create: Minutes{1, 3}, destroy: Minutes{1, 2}},

	"aws_db_instance":          database("engine_version", "instance_class"),
	"aws_rds_cluster_instance": database("instance_class"),
	"aws_msk_cluster":          database("kafka_version"),
	"aws_opensearch_domain":    database("engine_version"),
}

// Roll is how long it takes to replace some nodes, so many at once. Even a small group pays for scaling up and down.
func Roll(nodes, atOnce int) Minutes {
	batches := int(math.Ceil(float64(nodes) / float64(max(atOnce, 1))))
	return Minutes{max(5, 2*batches), max(30, 6*batches)}
}

// Durations holds the operations of one plan that take a minute or more.
type Durations map[timeline.Operation]Minutes

// Of estimates the operations of a plan.
func Of(rd *reading.Reader) Durations {
	return reading.Once(&rd.Memo, func() Durations {
		found := Durations{}
		for _, r := range rd.Plan.Resources {
			if r.IsData() || r.Action == op.None {
				continue
			}
			if making := makingOf(rd.After(r)); making != (Minutes{}) {
				found[timeline.Making(r.Address)] = making
			}
			if destroying := paces[r.Type].destroy; r.Action.Removes() && destroying != (Minutes{}) {
				found[timeline.Destroying(r.Address)] = destroying
			}
		}
		return found
	})
}

func makingOf(s reading.Side) Minutes {
	known := paces[s.Type]
	switch {
	case s.Type == "time_sleep" && s.Action.Adds():
		pause, _ := time.ParseDuration(s.Peek("create_duration").Text()) // none, if it is not set or not known
		return Minutes{int(pause.Minutes()), int(pause.Minutes())}
	case s.Action.Adds():
		return known.create
	case s.Type == "aws_eks_node_group" && RollsNodes(s):
		nodes, _ := s.Before.Get("scaling_config", "desired_size").Int()
		return Roll(nodes, PaceOf(s).AtOnce(nodes))
	case slices.ContainsFunc(known.attributes, func(name string) bool { return s.Updates(name) }):
		return known.update
	}
	return Minutes{}
}

// Ends gives the time from the start of the apply to the end of each of its steps, and to the end of the last.
// Terraform's limit of ten operations at once is left out of account.
func (d Durations) Ends(order *timeline.Timeline) (each Durations, all Minutes) {
	if len(d) == 0 {
		return nil, Minutes{}
	}
	steps := order.Steps()
	each, ends := Durations{}, make([]Minutes, len(steps))
	for i, step := range steps {
		for _, earlier := range step.WaitsFor {
			ends[i] = ends[i].Max(ends[earlier])
		}
		ends[i] = ends[i].plus(d[step.Operation])
		each[step.Operation], all = ends[i], all.Max(ends[i])
	}
	return each, all
}

package impact_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/eksgate/eksgate/internal/subject/impact/estimate"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func rowsOf(t *testing.T, c subjecttest.Case) (rows []string) {
	t.Helper()
	for _, row := range c.Model(t).Impact {
		rows = append(rows, fmt.Sprintf("%s %s %d/%d: %s", row.Effect, row.Name, row.AtOnce, row.Nodes, row.Cause))
	}
	return rows
}

func TestEachEffectHasItsRow(t *testing.T) {
	for name, want := range map[string][]string{
		"ok-no-changes":                        nil,
		"ok-default-tags-added":                nil,
		"ok-new-cluster":                       nil,
		"ok-coredns-handed-over-with-preserve": {"delete snapshot-controller 0/0: it is no longer in the code"},
		"ok-routine-roll": {
			"roll general 10/40: a tag changed", "roll ledger-refreshed 2/4: a tag changed",
			"restart coredns 0/0: version v1.12.1-eksbuild.2 to v1.12.4-eksbuild.1",
		},
		"ok-karpenter-nodes-drift": {
			"upgrade ledger 0/0: version 1.33 to 1.34", "roll EC2NodeClass/default 0/0: version 1.33 to 1.34",
			"roll NodePool/web 0/0: expireAfter changed",
		},
		"node-security-group-renamed":               {"roll general 1/2: vpc_security_group_ids changed in its launch template"},
		"ok-subnet-leaves-with-its-node-group":      {"delete batch 0/2: it is no longer in the code"},
		"ok-one-of-two-groups-scaled-to-zero":       {"delete a 0/2: desired size 2 to 0"},
		"only-node-group-readdressed-without-moved": {"replace apps 0/3: its address in Terraform changed"},
		"ok-fargate-profile-create-first-new-name":  {"replace jobs 0/0: fargate_profile_name and selector changed"},
		"auto-mode-turned-off":                      {"delete general-purpose 0/0: it is switched off"},
	} {
		subjecttest.Equal(t, name, rowsOf(t, subjecttest.Case{Name: name}), want)
	}
}

func TestARollThatNobodyAskedForSaysSo(t *testing.T) {
	in := subjecttest.Case{Name: "ok-routine-roll"}.Inputs(t)[0]
	for _, r := range in.Resources {
		if r.Address == "aws_launch_template.workers" {
			before, after := r.Before.Data.(map[string]any), r.After.Data.(map[string]any)
			before["image_id"], before["tag_specifications"] = "ami-0123", after["tag_specifications"]
		}
	}
	rows := subjecttest.ModelOf(t, in).Impact
	subjecttest.Equal(t, "cause", rows[1].Cause, "AWS published a newer image, and nothing in this change asks for it")
}

func TestTheApplyTakesAsLongAsItsLongestPath(t *testing.T) {
	// The add-on waits for the roll of four batches. The instance refresh is not waited for.
	got := subjecttest.Case{Name: "ok-routine-roll"}.Cluster(t).Disruption
	subjecttest.Equal(t, "minutes", got.Minutes, []int{8 + 1, 30 + 3})
	subjecttest.Equal(t, "nodes", got.Nodes, 40+3+4+4)
}

func TestMoreNodesNeverRollFaster(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		nodes, pace := 1+random.IntN(450), estimate.Pace{Count: random.IntN(120)}
		few, many := estimate.Roll(nodes, pace.AtOnce(nodes)), estimate.Roll(2*nodes, pace.AtOnce(2*nodes))
		if few[0] > few[1] || few.Max(many) != many {
			t.Fatalf("%d nodes at %+v take %v, and twice as many take %v", nodes, pace, few, many)
		}
	}
}

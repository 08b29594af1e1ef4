package cluster

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

const account = "123456789012"

// heldIn returns a cluster named prod that a plan manages.
func heldIn(plan, region string) *Joined {
	c := &Joined{}
	c.ref.Name, c.ref.Account, c.ref.Region = "prod", account, region
	c.History.Changes = []fact.Change[State]{{Resource: eks.Resource{Plan: plan}}}
	return c
}

func TestANameThatFitsSeveralClustersMeansOneOnlyInItsOwnPlan(t *testing.T) {
	east, west := heldIn("own.json", "us-east-1"), heldIn("own.json", "us-west-2")
	anyRegion := heldIn("", "").ref
	for name, c := range map[string]struct {
		clusters []*Joined
		from     string
		want     *Joined
	}{
		"one, elsewhere": {[]*Joined{east}, "other.json", east},
		"two, elsewhere": {[]*Joined{east, west}, "other.json", nil},
		"two of its own": {[]*Joined{east, west}, "own.json", east},
	} {
		index := &Index{byName: map[string][]*Joined{"prod": c.clusters}}
		if got := index.Find(anyRegion, eks.Resource{Plan: c.from}); got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheModeThatIsReadLiveDecidesWhetherAnAdminIsHidden(t *testing.T) {
	for _, c := range []struct {
		live                   eks.Mode
		creatorAdmin, isHidden bool
	}{{eks.APIMode, false, false}, {eks.APIMode, true, true}, {eks.ConfigMapMode, false, true}} {
		seen, cluster := &State{}, &Joined{}
		seen.Mode = c.live
		cluster.History.Changes = []fact.Change[State]{{Resource: eks.Resource{Origin: eks.FromLive}, Before: seen}}
		before := eks.ClusterState{Exists: true}
		before.Mode, before.CreatorAdmin = eks.UnknownMode, c.creatorAdmin
		after := before
		cluster.settleMode(&before, &after)
		if after.Mode != c.live || after.HiddenAdmin != c.isHidden {
			t.Errorf("%+v: got %s, and hidden %v", c, after.Mode, after.HiddenAdmin)
		}
	}
}

package cluster

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
)

const account = "123456789012"

func prodIn(region string) fact.ClusterRef {
	return fact.ClusterRef{Name: "prod", Account: account, Region: region}
}

func TestANameThatFitsSeveralClustersMeansOneOnlyInItsOwnPlan(t *testing.T) {
	const east, west = "us-east-1", "us-west-2"
	for name, c := range map[string]struct {
		regions    []string
		from, want string
	}{
		"one, elsewhere": {[]string{east}, "other.json", east},
		"two, elsewhere": {[]string{east, west}, "other.json", ""},
		"two of its own": {[]string{east, west}, "own.json", east},
	} {
		own := &fact.Inventory{Origin: eks.FromPlan}
		for _, region := range c.regions {
			state := &State{Ref: prodIn(region)}
			fact.Add(own, fact.Change[State]{Resource: eks.Resource{Plan: "own.json"}, Before: state, After: state})
		}
		found := NewIndex(fact.Run{own}).Find(prodIn(""), eks.Resource{Plan: c.from})
		if got := fact.ValueOr(found).Core.Region; got != c.want {
			t.Errorf("%s: got the cluster in %q", name, got)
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

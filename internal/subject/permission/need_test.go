package permission_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/model"
	st "github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/op"
)

var unversioned = []string{`"1.9.2"`, `""`, `"1.8.4"`, `""`}

// The balancer's policy lacks DescribeListenerAttributes, which version 2.9 brought, on both sides.
func TestANeedOfLaterVersionsIsNotHeldAgainstAVersionOutOfSight(t *testing.T) {
	isUnmet := func(need eks.Need) bool { return need.Since == "2.9" && need.After == eks.Unmet }
	c := st.Case{Name: "chart-and-key-outgrow-their-policies"}
	st.Equal(t, "at 2.9", slices.ContainsFunc(c.Cluster(t).Needs, isUnmet), true)
	c.Replace = unversioned
	st.Equal(t, "with no version", slices.ContainsFunc(c.Cluster(t).Needs, isUnmet), false)
}

func TestTheLossOfSuchANeedIsInDoubt(t *testing.T) {
	c := st.Case{Name: "chart-and-key-outgrow-their-policies", Replace: unversioned}
	in := c.Inputs(t)[0]
	for _, r := range in.Resources {
		if r.Address == "aws_iam_role_policy.balancer" {
			before := maps.Clone(r.Before.Data.(map[string]any))
			before["policy"] = strings.Replace(before["policy"].(string), "DescribeListeners", "DescribeListener*", 1)
			r.Action, r.Before.Data = op.Update, before
		}
	}
	inventory, err := model.Read(in)
	if err != nil {
		t.Fatal(err)
	}
	needs := model.Build([]*fact.Inventory{inventory}, model.Options{}).Clusters[0].Needs
	need := st.Find(t, needs, func(need eks.Need) bool { return need.Since == "2.9" })
	st.Equal(t, "states", []eks.NeedState{need.Before, need.After}, []eks.NeedState{eks.Met, eks.Unmet})
	st.Equal(t, "is in doubt", strings.Contains(need.Doubt, "no plan shows"), true)
}

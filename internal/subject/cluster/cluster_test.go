package cluster_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func TestSettingsBeforeAndAfter(t *testing.T) {
	c := subjecttest.Case{Name: "provider-token-frozen-across-upgrade"}.Cluster(t)
	subjecttest.Equal(t, "the ARN", c.ARN, "arn:aws:eks:us-east-1:123456789012:cluster/prod")
	subjecttest.Equal(t, "the changes", c.Changes, []string{"version"})
	subjecttest.Equal(t, "the issuer stays", c.After.Issuer, c.Before.Issuer)
}

func TestANewClusterHasAStandInForItsIssuer(t *testing.T) {
	c := subjecttest.Case{Name: "ok-new-cluster"}.Cluster(t)
	subjecttest.Equal(t, "exists", eks.Presence{Before: c.Before.Exists, After: c.After.Exists},
		eks.Presence{After: true})
	subjecttest.Equal(t, "the issuer", c.After.Issuer, "https://(issuer of "+c.Name+")")
}

func TestAReferenceFromAnotherPlanNeedsTheAccount(t *testing.T) {
	index := cluster.NewIndex(subjecttest.Case{Name: "ok-no-changes"}.Run(t))
	for account, want := range map[string]bool{"123456789012": true, "222222222222": false, "": false} {
		found := index.Find(fact.ClusterRef{Name: "prod", Account: account}, eks.Resource{Plan: "other.json"})
		subjecttest.Equal(t, "found with the account "+account, found != nil, want)
	}
}

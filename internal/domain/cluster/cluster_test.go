package cluster_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/domain/domaintest"
	"github.com/eksgate/eksgate/internal/eks"
)

func TestSettingsBeforeAndAfter(t *testing.T) {
	c := domaintest.Case{Name: "provider-token-frozen-across-upgrade"}.Cluster(t)
	domaintest.Equal(t, "the ARN", c.ARN, "arn:aws:eks:us-east-1:123456789012:cluster/prod")
	domaintest.Equal(t, "the changes", c.Changes, []string{"version"})
	domaintest.Equal(t, "the issuer stays", c.After.Issuer, c.Before.Issuer)
}

func TestANewClusterHasAStandInForItsIssuer(t *testing.T) {
	c := domaintest.Case{Name: "ok-new-cluster"}.Cluster(t)
	domaintest.Equal(t, "exists", eks.Presence{Before: c.Before.Exists, After: c.After.Exists}, eks.Presence{After: true})
	domaintest.Equal(t, "the issuer", c.After.Issuer, "https://(issuer of "+c.Name+")")
}

func TestAReferenceFromAnotherPlanNeedsTheAccount(t *testing.T) {
	index := cluster.NewIndex(domaintest.Case{Name: "ok-no-changes"}.Run(t))
	for account, want := range map[string]bool{"123456789012": true, "222222222222": false, "": false} {
		found := index.Find(domain.ClusterRef{Name: "prod", Account: account}, eks.Resource{Plan: "other.json"})
		domaintest.Equal(t, "found with the account "+account, found != nil, want)
	}
}

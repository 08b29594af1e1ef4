package cluster_test

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/planparse"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/tf/val"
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

// Behind a local, each of two late lookups is the other's only candidate. Following them would never end.
func TestALookupDoesNotTakeItsNameFromAnother(t *testing.T) {
	in := subjecttest.Case{Name: "provider-data-source-version-bump"}.Inputs(t)[0]
	const lookup = "data.aws_eks_cluster.prod"
	first := subjecttest.Find(t, in.Resources, func(r *planparse.Resource) bool { return r.Address == lookup })
	first.After = val.Value{Data: map[string]any{}, Unknown: map[string]any{"name": true}}
	second := *first
	second.Key, second.Address = "[1]", lookup+"[1]"
	in.Resources = []*planparse.Resource{first, &second}
	block := subjecttest.Find(t, in.Config.RootModule.Resources, func(b *tfjson.ConfigResource) bool {
		return b.Address == lookup
	})
	block.Expressions["name"].References = []string{"local.name"}

	var got []fact.ClusterRef
	subject := reading.Subject{Read: func(rd *reading.Reader) { got = append(got, cluster.OwnRef(rd.After(first))) }}
	if _, err := reading.Read([]reading.Subject{subject}, in); err != nil {
		t.Fatal(err)
	}
	subjecttest.Equal(t, "the reference", got[0], fact.ClusterRef{Region: "us-east-1", Presumed: true})
}

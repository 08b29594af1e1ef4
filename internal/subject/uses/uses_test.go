package uses_test

import (
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
	"github.com/eksgate/eksgate/internal/subject/uses"
)

func TestSpellingsOfOneObjectAreEqual(t *testing.T) {
	at := reading.Place{Account: "111122223333", Region: "eu-west-1"}
	for _, c := range []struct {
		kind uses.Kind
		a, b string
		same bool
	}{
		{uses.Role, "Nodes", "arn:aws:iam::111122223333:role/eks/nodes", true},
		{uses.Role, "nodes", "arn:aws:iam::444455556666:role/nodes", false},
		{uses.Role, "sg-1", "arn:aws:iam::111122223333:role/sg-1", true},
		{uses.Key, "mrk-1", "arn:aws:kms:eu-west-1:111122223333:key/mrk-1", true},
		{uses.Key, "mrk-1", "arn:aws:kms:us-east-1:111122223333:key/mrk-1", false},
		{uses.Key, "alias/disks", "arn:aws:kms:eu-west-1:111122223333:alias/disks", true},
		{uses.Subnet, "subnet-0a1b", "arn:aws:ec2:us-east-1:444455556666:subnet/subnet-0a1b", true},
		{uses.Issuer, "https://example.test/id/A", "arn:aws:iam::111122223333:oidc-provider/example.test/id/A", true},
	} {
		a, _ := uses.Named(c.a, c.kind, at)
		b, _ := uses.Named(c.b, c.kind, at)
		if (a == b) != c.same || a.Kind != c.kind {
			t.Errorf("%s is %+v, and %s is %+v", c.a, a, c.b, b)
		}
	}
}

func TestTheGraphLeadsFromAClusterToAllThatServesIt(t *testing.T) {
	for name, outside := range map[string][]string{
		"launch-template-displaces-cluster-group":  nil,
		"units-subnet-and-disk-key-go-under-nodes": nil,
		"ok-new-cluster-allow-list-holds-nat":      nil,
		"ok-sibling-key-disabled":                  {`module.key["exports"].aws_kms_key.main`},
	} {
		run := subjecttest.Case{Name: name}.Run(t)
		graph := uses.Join(run, cluster.NewIndex(run))
		var got []string
		for _, node := range fact.Everywhere[uses.Node](run) {
			if node.Mode == eks.ManagedResource && graph.ClusterOf(node.Resource) == nil {
				got = append(got, node.Address)
			}
		}
		subjecttest.Equal(t, name, got, outside)
	}
}

func TestAChangeTouchesWhatItServes(t *testing.T) {
	for name, want := range map[string][]uses.Kind{
		"default-route-lost-in-one-zone":        {uses.RouteTable, uses.Subnet, uses.VPC},
		"attachment-block-deleted":              {uses.Role},
		"secrets-key-disabled":                  {uses.Key},
		"irsa-trust-moves-to-another-namespace": {uses.Role, uses.Issuer},
		"ok-default-tags-added":                 nil,
	} {
		var got []uses.Kind
		for _, touch := range uses.Touched(subjecttest.Case{Name: name}.Run(t)) {
			got = append(got, touch.Kind)
		}
		isMissing := func(kind uses.Kind) bool { return !slices.Contains(got, kind) }
		if slices.ContainsFunc(want, isMissing) || want == nil && got != nil {
			t.Errorf("%s touches %v, want %v", name, got, want)
		}
	}
}

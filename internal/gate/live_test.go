package gate

import (
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/subject/subjecttest"
)

func TestOnlyANamedClusterIsReadAndOnlyAnExistingOneIsMissed(t *testing.T) {
	for what, test := range map[string]struct {
		name         string
		exists       bool
		read, missed int
	}{
		"named":           {name: "prod", exists: true, read: 1},
		"named and new":   {name: "prod"},
		"unnamed":         {name: "(unknown)", exists: true, missed: 1},
		"unnamed and new": {name: "(new)"},
	} {
		planned := subjecttest.Case{Name: "ok-no-changes"}.Model(t)
		planned.Clusters[0].Name, planned.Clusters[0].Before.Exists = test.name, test.exists
		request := runWithDefaults(t, Options{}).liveRequest(planned)
		subjecttest.Equal(t, what+": read", len(request.Clusters), test.read)
		subjecttest.Equal(t, what+": missed", len(unnamedClusters(planned)), test.missed)
	}
}

func runWithDefaults(t *testing.T, options Options) *run {
	t.Helper()
	r := newRun(options)
	r.loadSettings(t.Context())
	subjecttest.Equal(t, "the problems", r.report.Problems, nil)
	return r
}

func TestAClusterIsGivenByItsNameOrItsARN(t *testing.T) {
	for given, isValid := range map[string]bool{
		"prod": true, "arn:aws:eks:us-east-1:123456789012:cluster/prod": true,
		"": false, "prod,test": false, "arn:aws:ecs:us-east-1:123456789012:cluster/prod": false,
		"arn:aws:eks:us-east-1:123456789012:nodegroup/prod/main": false,
	} {
		_, err := parseCluster(given)
		subjecttest.Equal(t, given, err == nil, isValid)
	}
}

func TestOnlyANewVersionOfAnAddonIsLookedUp(t *testing.T) {
	for version, want := range map[string]bool{"v2": true, "v1": false, "": false} {
		addon := eks.Addon{Kind: eks.ManagedAddon, Name: "coredns"}
		addon.Before.Version, addon.After.Version = "v1", version
		var c eks.Cluster
		c.Addons = []eks.Addon{addon}
		subjecttest.Equal(t, "from v1 to "+version, slices.Contains(targetOf(c).NewAddons, "coredns"), want)
	}
}

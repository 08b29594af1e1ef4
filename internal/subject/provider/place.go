// Package provider knows the kubernetes, helm and kubectl providers: which cluster each reaches, as whom, and
// whether it has its settings when it needs them.
package provider

import (
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/fact"
	"github.com/eksgate/eksgate/internal/reading"
	"github.com/eksgate/eksgate/internal/subject/cluster"
)

// Reading says what a plan tells of providers.
var Reading = reading.Subject{
	Types: map[string]reading.Shape{"kubernetes_manifest": "", "kubectl_manifest": ""},
	Read:  readProviders,
}

// Placed holds the providers of a run, each with the cluster that it reaches.
type Placed struct {
	All       []eks.Provider
	ByCluster map[*cluster.Joined][]Config
}

// Place finds each provider's cluster.
func Place(run fact.Run, clusters *cluster.Index) Placed {
	placed := Placed{ByCluster: map[*cluster.Joined][]Config{}}
	for _, config := range fact.Gathered[Config](run) {
		if c := clusters.Find(config.Reaches, eks.Resource{Plan: config.Plan, Origin: eks.FromPlan}); c != nil {
			config.Cluster = c.ID()
			placed.ByCluster[c] = append(placed.ByCluster[c], config)
		}
		placed.All = append(placed.All, config.Provider)
	}
	return placed
}

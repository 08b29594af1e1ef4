// Package provider knows the kubernetes, helm and kubectl providers: which cluster each reaches, as whom, and
// whether it has its settings when it needs them.
package provider

import (
	"github.com/eksgate/eksgate/internal/domain"
	"github.com/eksgate/eksgate/internal/domain/cluster"
	"github.com/eksgate/eksgate/internal/eks"
)

// Domain is the subject of providers.
var Domain = domain.Domain{
	Types: map[string]domain.Shape{"kubernetes_manifest": "", "kubectl_manifest": ""},
	Read:  readProviders,
	Describe: func(run *domain.Run) {
		for _, config := range Reaching(run).all {
			run.Model.Providers = append(run.Model.Providers, config.Provider)
		}
	},
}

// Placed holds the providers of a run, each with the cluster that it reaches.
type Placed struct {
	all       []Config
	ByCluster map[*cluster.Joined][]Config
}

// Reaching finds each provider's cluster. Call it only once every cluster is in sight.
func Reaching(run *domain.Run) Placed {
	return domain.Once(&run.Memo, func() Placed {
		placed := Placed{ByCluster: map[*cluster.Joined][]Config{}}
		for _, inv := range run.Inventories {
			for _, config := range domain.All[Config](inv) {
				if c := cluster.IndexOf(run).Find(config.Reaches, eks.Resource{Plan: config.Plan}); c != nil {
					config.Cluster = c.ID()
					placed.ByCluster[c] = append(placed.ByCluster[c], config)
				}
				placed.all = append(placed.all, config)
			}
		}
		return placed
	})
}

package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eksgate/eksgate/internal/config"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/input"
	"github.com/eksgate/eksgate/internal/migrate"
)

// Remarks is what a run says besides its result. With any problem, the result cannot be relied on.
type Remarks struct{ Notes, Problems []string }

// migrationParts are those that say who has a row, who has an entry, and for whom EKS will make one.
var migrationParts = []eks.LivePart{eks.LiveAWSAuth, eks.LiveEntries, eks.LiveIAM, eks.LiveNodes}

// Migrate works out what the clusters of the plans need in order to leave aws-auth, or only those that the
// options name. It also returns each plan's root module.
func Migrate(ctx context.Context, options Options) ([]*migrate.Migration, map[string]migrate.Root, Remarks) {
	options.asks = &question{result: "the migration", parts: migrationParts}
	picked := options.Clusters
	options.surveyRoots = true
	if !options.Live {
		options.Clusters = nil
	}
	r := gathered(ctx, options)
	roots := map[string]migrate.Root{}
	for _, u := range r.units {
		if kept, ok := u.Plan.(*plan); ok {
			roots[u.Name] = kept.rootModule
		} else {
			r.ok(fmt.Errorf("%s is the output of a failed run. %s", u.Name, input.HowToPlan))
		}
	}
	var migrations []*migrate.Migration
	var names []string
	for _, cluster := range r.model(r.inventories).shown.Clusters {
		names = append(names, cluster.Name)
		if len(picked) == 0 || slices.ContainsFunc(picked, func(name string) bool {
			return config.MatchesCluster(name, cluster.Name, cluster.ARN)
		}) {
			migrations = append(migrations, migrate.Of(cluster))
		}
	}
	for _, name := range picked {
		if !slices.ContainsFunc(migrations, func(m *migrate.Migration) bool {
			return config.MatchesCluster(name, m.Cluster.Name, m.Cluster.ARN)
		}) {
			r.ok(fmt.Errorf("no plan has the cluster %s. They have: %s", name, strings.Join(names, ", ")))
		}
	}
	return migrations, roots, Remarks{r.report.Notes, r.report.Problems}
}

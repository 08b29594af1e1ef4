package builtin

import (
	"fmt"
	"testing"

	"github.com/eksgate/eksgate/internal/eks"
)

func TestEachShardHasTheAccessOfItsClusters(t *testing.T) {
	var facts eks.Model
	for i := range 3 * clustersPerShard {
		name := fmt.Sprint("c", i)
		facts.Clusters, facts.Access = append(facts.Clusters, eks.Cluster{ID: name, Name: name}), append(facts.Access, eks.AccessRow{Cluster: name})
	}
	parts := shards(&facts)
	if len(parts) < 3 {
		t.Fatalf("%d shards", len(parts))
	}
	for _, part := range parts {
		if len(part.Access) != len(part.Clusters) {
			t.Errorf("%d rows for %d clusters", len(part.Access), len(part.Clusters))
		}
	}
}

package builtin

import (
	"fmt"
	"testing"

	"github.com/eksgate/eksgate/internal/model"
)

func TestEachShardHasTheAccessOfItsClusters(t *testing.T) {
	var eks model.EKS
	for i := range 3 * clustersPerShard {
		name := fmt.Sprint("c", i)
		eks.Clusters, eks.Access = append(eks.Clusters, model.Cluster{ID: name, Name: name}), append(eks.Access, model.AccessRow{Cluster: name})
	}
	parts := shards(&eks)
	if len(parts) < 3 {
		t.Fatalf("%d shards", len(parts))
	}
	for _, part := range parts {
		if len(part.Access) != len(part.Clusters) {
			t.Errorf("%d rows for %d clusters", len(part.Access), len(part.Clusters))
		}
	}
}

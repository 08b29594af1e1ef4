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
		facts.Clusters = append(facts.Clusters, eks.Cluster{Core: eks.Core{ID: name, Name: name}})
		facts.Access = append(facts.Access, eks.AccessRow{Cluster: name})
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

// Judge passes over a model without a subject, which is right only while no rule would say anything of it.
func TestAModelWithoutASubjectHasNoFinding(t *testing.T) {
	for flags := range 1 << 5 {
		has := func(bit int) bool { return flags>>bit&1 == 1 }
		plan := eks.Plan{
			Path: "plan.json", Complete: has(0), Errored: has(1), ReportsErrors: has(2), SourceGiven: has(3),
		}
		if has(4) {
			plan.Unrecognized = []string{"aws_s3_bucket.logs"}
		}
		facts := &eks.Model{Plans: []eks.Plan{plan}}
		if found := must(judge(t.Context(), facts)); hasSubject(facts) != (len(found) > 0) {
			t.Errorf("%+v: hasSubject is %t, and the rules find %v", plan, hasSubject(facts), found)
		}
	}
}

package scenario

import (
	"flag"
	"testing"

	"github.com/eksgate/eksgate/internal/gate"
)

var benchInput = flag.String("input", "../../testdata/plans/stale-entry-module-for-each/plan.json",
	"what BenchmarkCheck checks")

// BenchmarkCheck is for profiling. The figures in the docs come from go run ./bench.
func BenchmarkCheck(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if result := gate.Check(b.Context(), gate.Options{Inputs: []string{*benchInput}}); len(result.Problems) > 0 {
			b.Fatal(result.Problems)
		}
	}
}

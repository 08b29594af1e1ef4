package policy_test

import (
	"testing"

	"github.com/eksgate/eksgate/internal/gate"
)

// TestRegoSuites does what "eksgate test" does for the built-in rules and for the examples.
func TestRegoSuites(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Chdir("../..")
	for _, path := range []string{"policies", "examples/policies"} {
		t.Run(path, func(t *testing.T) {
			results, problems := gate.Test(t.Context(), gate.Options{Policies: []string{path}})
			if len(problems) > 0 || len(results) == 0 {
				t.Fatalf("ran %d tests, with the problems %q", len(results), problems)
			}
			for _, result := range results {
				if result.Failure != "" {
					t.Errorf("%s%s: %s\n%s", result.Where, result.Name, result.Failure, result.Output)
				}
			}
		})
	}
}

package gate

import (
	"testing"

	"github.com/eksgate/eksgate/internal/fact"
)

func TestAQuestionIsAboutTheClustersThatItNames(t *testing.T) {
	r := newRun(Options{Clusters: []string{"prod"}})
	for name, want := range map[string]bool{"prod": true, "test": false, "": true} {
		if got := r.picks(fact.ClusterRef{Name: name}); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}

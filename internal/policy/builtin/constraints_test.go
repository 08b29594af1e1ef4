package builtin

import (
	"slices"
	"testing"

	"github.com/eksgate/eksgate/internal/constraint"
	"github.com/eksgate/eksgate/internal/eks"
	"github.com/eksgate/eksgate/internal/tf/op"
)

func TestOnlyTheFilesAboutWhatIsSentAreLoaded(t *testing.T) {
	update := func(before, after map[string]any) []eks.Request {
		return []eks.Request{{Described: &eks.Described{
			Resource: eks.Resource{Type: "aws_eks_cluster", Action: op.Update},
			Real:     eks.Values{Before: before, After: after},
		}}}
	}
	old := map[string]any{"version": "1.33", "role_arn": "a"}
	if _, files := dueEntries(update(old, old), constraint.Entries()); len(files) > 0 {
		t.Errorf("an update of nothing that is judged loads %q", files)
	}
	_, files := dueEntries(update(old, map[string]any{"version": "1.34", "role_arn": "a"}), constraint.Entries())
	if !slices.Equal(files, []string{"constraints/cluster_version.rego"}) {
		t.Errorf("an upgrade loads %q", files)
	}
}

package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eksgate/eksgate/internal/planparse"
)

type nothingKept struct{}

func (nothingKept) MayHaveFailed() bool { return false }

func (nothingKept) Omits(string) bool { return false }

func TestUnitsWithNeitherPlanNorStateAreNamed(t *testing.T) {
	const plan, state = `{"format_version":"1.2","planned_values":{}}`, `{"format_version":"1.0"}` + "\n"
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		".git/HEAD": "", "live/root.hcl": "", "live/prod/eks/terragrunt.hcl": "", "live/prod/iam/terragrunt.hcl": "",
		"live/prod/iam-pods/terragrunt.hcl": "", "live/prod/eks/.terragrunt-cache/a/b/terragrunt.hcl": "",
		"live/prod/eks/plan.json": plan, "plans/prod/eks/tfplan.json": plan, "plain/main.tf": "",
		"nested/prod/iam/terraform.tfstate": state, "flat/prod-iam-pods.json": state, "stream.json": state + state,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ source, plans, states, want string }{
		{"live", "plans", "", "live/prod/iam live/prod/iam-pods"},
		{"live", "plans", "nested", "live/prod/iam-pods"},
		{"live", "plans", "flat", "live/prod/iam"},
		{"live", "plans", "flat nested", ""},
		{"live", "plans", "stream.json", ""},
		{"live/prod/eks", "live/prod/eks/plan.json", "flat", "live/prod/iam"},
		{"", "live/prod/eks/plan.json", "nested", "live/prod/iam-pods"},
		{"plain", "plans", "", ""},
	} {
		read := Read(t.Context(), Options{
			Paths: []string{c.plans}, StatePaths: strings.Fields(c.states), Source: c.source, SourceBesidePlans: true,
			Parse:    planparse.Options{Keep: func(string) bool { return true }},
			Reduce:   func(Plan) (Reduced, error) { return nothingKept{}, nil },
			Progress: func(string, int, int) {},
		})
		if len(read.Problems) > 0 || !slices.Equal(read.UnseenUnits, strings.Fields(c.want)) {
			t.Errorf("%+v: got %q and %v", c, read.UnseenUnits, read.Problems)
		}
	}
}

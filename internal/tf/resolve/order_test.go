package resolve

import (
	"path/filepath"
	"strings"
	"testing"
)

// operation reads "-ADDRESS" as a destruction.
func (r *Resolver) operation(t *testing.T, text string) Operation {
	t.Helper()
	address, destroys := strings.CutPrefix(text, "-")
	return Operation{r.at(t, address), destroys}
}

func TestOrder(t *testing.T) {
	const moved = "stale-entry-in-named-workspace"
	for _, c := range []struct {
		name, source, a, b string
		want               Relation
	}{
		{moved, "", "aws_eks_cluster.this", "aws_iam_role.operators", Before}, // through a data source's depends_on
		{moved, "", "aws_eks_access_entry.ops", "aws_iam_role.operators", After},
		{moved, "", "-aws_iam_role.ops", "-aws_eks_cluster.this", Before},
		{moved, "", "-aws_iam_role.ops", "aws_eks_cluster.this", Unclear}, // only the state knows of create_before_destroy
		{moved, "tfplan", "-aws_iam_role.ops", "aws_eks_cluster.this", Before},
		{moved, "tfplan", "aws_iam_role.operators", "-aws_iam_role.ops", After}, // the cluster's update lies between them
		{"ok-entry-from-parameter-beside-new-role", "", "aws_iam_role.reporting", "aws_ssm_parameter.vendor", Race},
		{"ok-entry-from-parameter-beside-new-role", "", "aws_eks_access_entry.vendor", "aws_ssm_parameter.vendor", Unclear},
		{"ok-entry-from-parameter-beside-new-role", "config", "aws_eks_access_entry.vendor", "aws_ssm_parameter.vendor", After},
		{"ok-principals-behind-locals", "", `module.former.aws_eks_access_entry.this["x"]`, "module.former.aws_iam_role.a", After}, // by the state
		{"admin-entry-readdressed-under-its-policy", "", "-module.sre.aws_eks_access_policy_association.this", "module.sre.aws_eks_access_policy_association.this", After},
	} {
		r := load(t, plansDir+c.name, c.source)
		if got := r.Order(r.operation(t, c.a), r.operation(t, c.b)); got != c.want {
			t.Errorf("%s with source %q: %s to %s is %d, want %d", c.name, c.source, c.a, c.b, got, c.want)
		}
	}
}

// The state records what each object depended on, by Terraform's own graph.
func TestTheGraphAgreesWithTheStateOfAnUnchangedPlan(t *testing.T) {
	plans, _ := filepath.Glob(plansDir + "ok-no-changes*/plan.json")
	edges := 0
	for _, plan := range plans {
		r := load(t, filepath.Dir(plan), "config")
		for _, a := range r.plan.Resources {
			for _, b := range r.plan.Resources {
				if a.IsData() {
					continue
				}
				if got := r.WaitsFor(a, b); got != reliedOn(a, b) {
					t.Errorf("%s: that %s waits for %s is %v", plan, a.Address, b.Address, got)
				} else if got {
					edges++
				}
			}
		}
	}
	if edges < 10 {
		t.Errorf("only %d edges were compared", edges)
	}
}

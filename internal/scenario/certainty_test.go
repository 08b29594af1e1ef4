package scenario

import (
	"path/filepath"
	"testing"

	"github.com/eksgate/eksgate/internal/finding"
	"github.com/eksgate/eksgate/internal/gate"
)

func TestAUsersErrorIsLoweredOnlyIfItRestsOnAGuess(t *testing.T) {
	// The entry named vendor is only guessed to be for role/reporting. The other one is known to be.
	const entries = `some c in input.eks.clusters; some p in c.principals; p.name == "role/reporting"
		some g in p.grants; some r in g.resources`
	const guessed, known = `"aws_eks_access_entry.vendor"`, `"aws_eks_access_entry.reporting"`
	for name, c := range map[string]struct {
		result, condition string
		severity          finding.Severity
		certainty         finding.Certainty
	}{
		"guessed":         {`{"msg": "no", "address": r.address}`, "r.address == " + guessed, "warning", "assumed"},
		"guessed, bare":   {`"no"`, "r.address == " + guessed, "warning", "assumed"},
		"known":           {`{"msg": "no", "address": r.address}`, "r.address == " + known, "error", "known"},
		"known, reworded": {`$"{count(g.resources)} entries"`, "r.address == " + known, "error", "known"},
		"the rule fails without the guess": {
			`"no"`, "r.address == " + known + "; only_with_two(g.resources)", "error", "unchecked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			policy := writeFile(t, filepath.Join(t.TempDir(), "own.rego"), "package eksgate.rules.own\n"+
				"deny contains "+c.result+" if {"+entries+"; "+c.condition+"}\n"+
				"only_with_two(_) := true\nonly_with_two(list) := false if count(list) < 2\n")
			plan := filepath.Join(plansDir, "ok-entry-from-parameter-beside-new-role/plan.json")
			var own []finding.Finding
			for _, f := range check(t, gate.Options{Policies: []string{policy}}, plan).Findings {
				if f.Rule == "own" {
					own = append(own, f)
				}
			}
			if len(own) != 1 || own[0].Severity != c.severity || own[0].Certainty != c.certainty {
				t.Fatalf("got %s", asJSON(own))
			}
			if saysWhat := len(own[0].Assumes) > 0; saysWhat != (c.certainty == finding.Assumed) {
				t.Errorf("assumes %q", own[0].Assumes)
			}
		})
	}
}

func TestNoEditIsMadeOnAnAssumption(t *testing.T) {
	for assumes, isEdited := range map[string]bool{`[]`: true, `["The name is free."]`: false} {
		policy := writeFile(t, filepath.Join(t.TempDir(), "own.rego"), `package eksgate.rules.own
			deny contains {"msg": "no", "address": "aws_eks_cluster.this", "assumes": `+assumes+`, "edits": [
				{"op": "set", "address": "aws_eks_cluster.this", "path": "name", "value": "other"},
			]}`)
		findings := checkoutOf(t, named("ok-entry-from-parameter-beside-new-role")).fix(policy).Findings
		if f := findings[0]; f.Rule != "own" || (len(f.Splices) > 0) != isEdited {
			t.Errorf("assuming %s: %s has %d splices, and %q", assumes, f.Rule, len(f.Splices), f.NoEdit)
		}
	}
}
